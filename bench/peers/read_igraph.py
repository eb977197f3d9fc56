"""Write a random graph with igraph, in the format that a file's name asks for, and time reading it back."""

import json
import random
import sys
import timeit

import igraph


def main(path: str) -> None:
    random.seed(0)
    graph = igraph.Graph.Erdos_Renyi(n=100_000, m=600_000)
    graph.vs["name"] = [f"user{v}" for v in range(graph.vcount())]
    graph.es["weight"] = [round(0.1 + random.random(), 3) for _ in range(graph.ecount())]
    graph.write(path)
    seconds = min(timeit.repeat(lambda: igraph.Graph.Read(path), number=1, repeat=3))
    print(json.dumps({"nodes": graph.vcount(), "edges": graph.ecount(), "seconds": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
