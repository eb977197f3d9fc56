"""Times the Python package, which must be installed: `fit EDGES.csv`, or `search MODEL QUERY...`."""

import json
import statistics
import sys
import time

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


print(json.dumps({"seconds": (fit if sys.argv[1] == "fit" else search)(*sys.argv[2:])}))
