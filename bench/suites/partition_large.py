"""The partitioner beside METIS on a graph of Amazon2M's size, and on a tenth of it."""

from collections.abc import Iterator

from harness import Bench, table
from metis import gpmetis, metis_file


def rows(bench: Bench) -> Iterator[list[object]]:
    for nodes, part_counts in ((240_000, (100, 1_500)), (2_400_000, (100,))):
        folder = bench.work / f"links-{nodes}"
        if not folder.exists():
            bench.kith("generate", "attributed", "--nodes", nodes, "--degree", 50.8, "--features", 1, "-o", folder)
        graph = metis_file(bench, folder)
        for parts in part_counts:
            theirs, ours = gpmetis(graph, parts), bench.kith("partition", folder / "edges.csv", "-k", parts)
            yield [nodes, parts, theirs.seconds, ours["seconds"], ours["cut"] / theirs.cut,
                   theirs.peak_mb, ours.peak_mb]


def run(bench: Bench) -> None:
    table(
        "Partitioning generated graphs of mean degree 50.8 (one run, seconds without reading, whole-process peak)",
        ["nodes", "parts", "gpmetis s", "kith s", "cut ratio", "gpmetis MB", "kith MB"],
        rows(bench),
    )
