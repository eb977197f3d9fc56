"""The partitioner beside METIS."""

from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, mean, median

from harness import Bench, table
from metis import gpmetis, metis_file

SEEDS = range(3)


def rows(bench: Bench, graphs: dict[str, Path]) -> Iterator[list[object]]:
    ratios: list[list[float]] = []
    for name, graph in graphs.items():
        for parts in (10, 100):
            theirs = [gpmetis(graph, parts, seed) for seed in SEEDS]
            cut, seconds = mean(r.cut for r in theirs), median(r.seconds for r in theirs)
            ratios.append([])
            for coarsening in ("propagation", "matching"):
                ours = [bench.kith("partition", graph, "-k", parts, "--coarsening", coarsening, "--seed", seed)
                        for seed in SEEDS]
                ratios[-1] += [mean(r["cut"] for r in ours) / cut, seconds / median(r["seconds"] for r in ours)]
            yield [name, parts, round(cut), seconds, *ratios[-1]]
    yield ["geometric mean", "", "", "", *map(geometric_mean, zip(*ratios, strict=True))]


def run(bench: Bench) -> None:
    folders = [bench.data / name for name in ("pubmed", "email-enron", "debian", "com-dblp")] + [bench.planted()]
    table(
        "Partitioning beside gpmetis at 3% imbalance (mean cut and median seconds of 3 seeds, without reading)",
        ["graph", "parts", "gpmetis cut", "gpmetis s", "cut ratio", "speed-up", "matching: cut ratio", "speed-up"],
        rows(bench, {folder.name: metis_file(bench, folder) for folder in folders}),
    )
