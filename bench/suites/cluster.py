"""Accuracy and time with 2 and 8 shards beside one machine. Needs the temporal command on PATH."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from statistics import mean

from harness import ROOT, Bench, Run, measure, table

SHARDS, SEEDS = (2, 8), 5
HEADER = ["graph", "settings", "one machine", *(f"{shards} shards" for shards in SHARDS)]


@cache
def binary(bench: Bench) -> Path:
    path = bench.work / "kith-cluster"
    subprocess.run(["go", "build", "-o", path, "./cmd/kith-cluster"], check=True, cwd=ROOT,
                   env={**os.environ, "CGO_ENABLED": "0"})
    return path


def command(bench: Bench, folder: Path, workers: int, shards: int, *args: object) -> list[object]:
    """A fit on a dev server and one-thread workers on this machine."""
    return [binary(bench), "fit", folder, "--local", workers, "--shards", shards, "--threads", 1, *args,
            "--json", "--quiet"]


def fit(bench: Bench, folder: Path, workers: int, shards: int, *args: object) -> Run:
    return measure(*command(bench, folder, workers, shards, *args))


def accuracies(bench: Bench, graphs: Sequence[Path], settings: str, seeds: int) -> Iterator[list[object]]:
    for folder in graphs:
        options = [[*settings.split(), "--seed", str(seed)] for seed in range(seeds)]
        alone = [bench.kith("fit", folder, *args) for args in options]
        sharded = ([fit(bench, folder, 2, shards, *args) for args in options] for shards in SHARDS)
        yield [folder.name, settings or "default",
               *(f"{100 * mean(run['accuracy'] for run in runs):.1f} in {mean(run.seconds for run in runs):.1f} s"
                 for runs in (alone, *sharded))]


def few_seeds(bench: Bench) -> Path:
    return bench.planted(nodes=20_000, edges=140_000, labelled=0.02)


def run(bench: Bench) -> None:
    graphs = [few_seeds(bench), *(bench.data / name for name in ("cora", "citeseer", "pubmed", "debian-apps"))]
    table("Accuracy on shards: % of the test nodes (or of all but the seeds), and the whole command's time with "
          f"--local 2; means of {SEEDS} seeds", HEADER,
          chain(*(accuracies(bench, graphs, settings, SEEDS) for settings in ("", "--model gcn"))))
