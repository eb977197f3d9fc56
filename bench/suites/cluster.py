"""Accuracy with 2 and 8 shards beside one machine. Needs the temporal command on PATH."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import mean

from harness import ROOT, Bench, Run, measure, table

SHARDS = (2, 8)
HEADER = ["graph", "settings", "one machine", *(f"{shards} shards" for shards in SHARDS)]


@cache
def binary(bench: Bench) -> Path:
    path = bench.work / "kith-cluster"
    subprocess.run(["go", "build", "-o", path, "./cmd/kith-cluster"], check=True, cwd=ROOT,
                   env={**os.environ, "CGO_ENABLED": "0"})
    return path


def fit(bench: Bench, folder: Path, workers: int, shards: int, *args: object) -> Run:
    """Fit on a dev server and one-thread workers on this machine."""
    return measure(binary(bench), "fit", folder, "--local", workers, "--shards", shards, "--threads", 1, *args,
                   "--json", "--quiet")


def accuracies(bench: Bench, graphs: Sequence[Path], settings: str, seeds: int) -> Iterator[list[object]]:
    for folder in graphs:
        runs = [[*settings.split(), "--seed", str(seed)] for seed in range(seeds)]
        alone = mean(bench.kith("fit", folder, *args)["accuracy"] for args in runs)
        sharded = (mean(fit(bench, folder, 2, shards, *args)["accuracy"] for args in runs) for shards in SHARDS)
        yield [folder.name, settings or "default", *(f"{100 * share:.1f}" for share in (alone, *sharded))]


def few_seeds(bench: Bench) -> Path:
    return bench.planted(nodes=20_000, edges=140_000, labelled=0.02)


def run(bench: Bench) -> None:
    graphs = [few_seeds(bench), *(bench.data / name for name in ("cora", "citeseer", "pubmed"))]
    table("Accuracy on shards: % of the test nodes (planted: of all but the seeds), mean of 2 seeds", HEADER,
          accuracies(bench, graphs, "--model gcn", 2))
