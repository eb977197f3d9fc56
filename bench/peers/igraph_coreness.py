"""Time igraph's coreness on EDGES.csv, whose ids are whole numbers: the best of five calls."""

import json
import sys
import timeit

import igraph
import pandas as pd


def main() -> None:
    graph = igraph.Graph(edges=pd.read_csv(sys.argv[1]).to_numpy().tolist())
    print(json.dumps({"seconds": min(timeit.repeat(graph.coreness, number=1, repeat=5))}))


if __name__ == "__main__":
    main()
