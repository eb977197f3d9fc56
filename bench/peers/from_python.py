"""Times the Python package, which must be installed: `fit EDGES.csv`, `search MODEL QUERY...` or `tour DIR QUERY`."""

import json
import statistics
import sys
import time
from collections.abc import Callable

import kith
import pandas as pd


def fit(path: str) -> float:
    links = pd.read_csv(path, engine="pyarrow")
    started = time.perf_counter()
    with kith.fit(links, quiet=True):
        return time.perf_counter() - started


def search(path: str, *queries: str) -> float:
    seconds = []
    with kith.open(path) as model:
        for query in queries * 10:
            started = time.perf_counter()
            model.search(query, quiet=True)
            seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def tour(folder: str, query: str) -> float:
    links, nodes = (pd.read_csv(f"{folder}/{name}.csv") for name in ("edges", "nodes"))
    started = time.perf_counter()
    with kith.fit(links, nodes, quiet=True) as model:
        model.communities()
        model.search(query, quiet=True)
    return time.perf_counter() - started


JOBS: dict[str, Callable[..., float]] = {"fit": fit, "search": search, "tour": tour}
print(json.dumps({"seconds": JOBS[sys.argv[1]](*sys.argv[2:])}))
