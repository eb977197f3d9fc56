"""Split GRAPH, in METIS's format, into PARTS at 3% imbalance with KaMinPar or Mt-KaHyPar, once for each seed."""

import argparse
import json
import os
import time
from collections.abc import Callable

# Runs with a seed, and gives a way to get the cut, which is not timed.
Splitter = Callable[[int], Callable[[], int]]


def with_kaminpar(path: str, parts: int, preset: str, threads: int) -> Splitter:
    import kaminpar
    graph = kaminpar.load_graph(path, kaminpar.GraphFileFormat.METIS, compress=False)
    instance = kaminpar.KaMinPar(num_threads=threads, ctx=kaminpar.context_by_name(preset))

    def split(seed: int) -> Callable[[], int]:
        kaminpar.reseed(seed)
        found = instance.compute_partition(graph, k=parts, eps=0.03)
        return lambda: kaminpar.edge_cut(graph, found)
    return split


def with_mtkahypar(path: str, parts: int, preset: str, threads: int) -> Splitter:
    import mtkahypar
    library = mtkahypar.initialize(threads, False)
    context = library.context_from_preset(getattr(mtkahypar.PresetType, preset.upper()))
    context.set_partitioning_parameters(parts, 0.03, mtkahypar.Objective.CUT)
    context.logging = False
    graph = library.graph_from_file(path, context, mtkahypar.FileFormat.METIS)

    def split(seed: int) -> Callable[[], int]:
        mtkahypar.set_seed(seed)
        return graph.partition(context).cut
    return split


def main() -> None:
    peers = {"kaminpar": with_kaminpar, "mtkahypar": with_mtkahypar}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("graph")
    parser.add_argument("parts", type=int)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    args = parser.parse_args()
    split, runs = peers[args.peer](args.graph, args.parts, args.preset, args.threads), []
    for seed in range(args.seeds):
        started, used = time.perf_counter(), time.process_time()
        cut = split(seed)
        runs.append({"seconds": time.perf_counter() - started, "cpu": time.process_time() - used, "cut": cut()})
    print(json.dumps({"runs": runs}))


if __name__ == "__main__":
    main()
