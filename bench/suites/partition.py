"""The partitioner beside KaMinPar and Mt-KaHyPar."""

from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, mean, median

from harness import Bench, table
from metis import metis_file


def peer(bench: Bench, name: str, graph: Path, parts: int, *flags: object) -> tuple[float, float]:
    runs = bench.peer("partitioners", name, graph, parts, *flags)["runs"]
    return mean(run["cut"] for run in runs), median(run["seconds"] for run in runs)


def rows(bench: Bench, graphs: dict[str, Path]) -> Iterator[list[object]]:
    ratios: list[list[float]] = []
    for name, graph in graphs.items():
        for parts in (10, 100):
            ours = [bench.kith("partition", graph, "-k", parts, "--seed", seed) for seed in range(3)]
            cut, seconds = mean(run["cut"] for run in ours), median(run["seconds"] for run in ours)
            peers = [peer(bench, "kaminpar", graph, parts), peer(bench, "kaminpar", graph, parts, "--preset", "fast"),
                     peer(bench, "mtkahypar", graph, parts, "--seeds", 1)]
            ratios.append([ratio for theirs, time in peers for ratio in (cut / theirs, time / seconds)])
            yield [name, parts, round(cut), seconds, *ratios[-1]]
    yield ["geometric mean", "", "", "", *map(geometric_mean, zip(*ratios, strict=True))]


def run(bench: Bench) -> None:
    folders = [bench.data / name for name in ("pubmed", "email-enron", "debian", "com-dblp")] + [bench.planted()]
    table(
        "Partitioning at 3% imbalance on all cores (mean cut and median seconds of 3 seeds, or 1 of Mt-KaHyPar, "
        "without reading; a cut ratio under 1 favours kith)",
        ["graph", "parts", "kith cut", "kith s", "KaMinPar: cut ratio", "speed-up", "its fast preset: cut ratio",
         "speed-up", "Mt-KaHyPar: cut ratio", "speed-up"],
        rows(bench, {folder.name: metis_file(bench, folder) for folder in folders}),
    )
