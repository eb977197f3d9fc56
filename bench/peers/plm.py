"""NetworKit's parallel Louvain method on GRAPH, in METIS's format, RUNS times. Prints the means as JSON."""

import json
import sys
import time
from statistics import mean

import networkit as nk


def main() -> None:
    graph, runs = nk.readGraph(sys.argv[1], nk.Format.METIS), int(sys.argv[2])
    seconds, modularities = [], []
    for _ in range(runs):
        started = time.perf_counter()
        found = nk.community.PLM(graph).run().getPartition()
        seconds.append(time.perf_counter() - started)
        modularities.append(nk.community.Modularity().getQuality(found, graph))
    print(json.dumps({"seconds": mean(seconds), "modularity": mean(modularities)}))


if __name__ == "__main__":
    main()
