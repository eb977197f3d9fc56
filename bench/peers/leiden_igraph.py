"""igraph's Leiden on modularity, with its default two iterations. Prints JSON."""

import json
import sys
import time
from typing import Any

import igraph
import pandas as pd


def read(path: object) -> tuple[Any, Any]:
    """The graph of an edges file, without weights, and its nodes' ids."""
    edges = pd.read_csv(path, dtype=str, keep_default_na=False)
    ends, ids = pd.factorize(edges[["source", "target"]].to_numpy().ravel())
    return igraph.Graph(edges=ends.reshape(-1, 2)), pd.Index(ids)


def main() -> None:
    graph, _ = read(sys.argv[1])
    started = time.perf_counter()
    found = graph.community_leiden("modularity")
    seconds = time.perf_counter() - started
    print(json.dumps({"seconds": seconds, "modularity": found.modularity, "communities": len(found)}))


if __name__ == "__main__":
    main()
