"""Leiden beside NetworKit's parallel Louvain method (PLM)."""

from collections.abc import Sequence
from pathlib import Path

from harness import Bench, table
from metis import metis_file

RUNS = 5


def row(bench: Bench, folder: Path) -> Sequence[object]:
    graph = metis_file(bench, folder)
    ours = bench.library("Find", "-data", graph, f"-test.benchtime={RUNS}x", package="leiden")
    theirs, seconds = bench.peer("plm", graph, RUNS), ours.metric("ns/op") / 1e9
    return [folder.name, seconds, theirs["seconds"], theirs["seconds"] / seconds,
            f"{ours.metric('modularity-%') / 100:.4f}", f"{theirs['modularity']:.4f}"]


def lfr(bench: Bench, mixing: float) -> Path:
    folder = bench.work / f"lfr-500000-mixing{mixing}"
    if not folder.exists():
        bench.kith("generate", "lfr", "--nodes", 500_000, "--mixing", mixing, "-o", folder)
    return folder


def run(bench: Bench) -> None:
    real = [bench.data / name for name in ("email-enron", "coauthor-physics", "debian", "com-dblp")]
    table(f"leiden.Find beside PLM on all cores (means of {RUNS} runs, without reading)",
          ["graph", "kith s", "PLM s", "speed-up", "kith's modularity", "PLM's"],
          (row(bench, folder) for folder in [*real, bench.planted(), lfr(bench, 0.3), lfr(bench, 0.6)]))
