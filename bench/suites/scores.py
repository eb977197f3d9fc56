"""eval beside scikit-learn and igraph, and eval, generate and plot on large inputs."""

import shutil
from collections.abc import Iterator

from harness import Bench, table


def beside_peers(bench: Bench) -> Iterator[list[object]]:
    data, found = bench.work / "scores-lfr", bench.work / "scores-parts.csv"
    bench.kith("generate", "lfr", "--nodes", 200_000, "-o", data)
    bench.kith("partition", data, "-k", 500, "-o", found)
    files = found, data / "labels.csv", data / "edges.csv"
    for name, result in (("kith eval, all 12 scores", bench.kith("eval", *files[:2], "--graph", files[2])),
                         ("pandas, scikit-learn and igraph, these 3", bench.peer("scores", *files))):
        yield [name, result.seconds, result.peak_mb, *(f"{result[key]:.9f}" for key in ("nmi", "ari", "modularity"))]


def large(bench: Bench) -> Iterator[list[object]]:
    for name in ("debian", "com-dblp"):
        data, found, figure = bench.data / name, bench.work / "scores-found.csv", bench.work / "scores-figure.svg"
        bench.kith("overlap", data, "--seeds", "none", "-o", found)
        result = bench.kith("eval", found, next(data.glob("labels.*")), "--graph", data, "--complete")
        yield [f"eval, {name}", result.seconds, result.peak_mb, ""]
        for kind in ("network", "matrix", "sizes"):
            result = bench.kith("plot", kind, data, found, "-o", figure)
            yield [f"plot {kind}, {name}", result.seconds, result.peak_mb, figure.stat().st_size / 1e6]
    folder = bench.work / "scores-large"
    result = bench.kith("generate", "attributed", "--nodes", 2_400_000, "--links", 61_000_000, "--topics", 47,
                        "--features", 100, "-o", folder)
    written = sum(file.stat().st_size for file in folder.iterdir()) / 1e6
    shutil.rmtree(folder)
    yield ["generate, 2.4M nodes, 61M links, 100 features", result.seconds, result.peak_mb, written]


def run(bench: Bench) -> None:
    table("Scoring 500 parts of an LFR graph of 200,000 nodes and 2M links, whole process",
          ["", "seconds", "peak MB", "NMI", "ARI", "modularity"], beside_peers(bench))
    table("Large inputs, whole process; the communities are those of overlap without seeds",
          ["", "seconds", "peak MB", "MB written"], large(bench))
