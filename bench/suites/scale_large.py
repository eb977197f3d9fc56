"""Graphs of Amazon2M's size and a tenth of it, and wide features under a memory limit. It needs 12 GB of disk."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness import Bench, Run, table

THREE_LAYERS = ["--model", "gcn", "--layers", "3", "--epochs", "3"]
LIMIT = ["--memory", "2GiB"]


def generated(bench: Bench, nodes: int, degree: float, features: int) -> Path:
    folder = bench.work / f"scale-{nodes}"
    bench.kith("generate", "attributed", "--nodes", nodes, "--degree", degree, "--features", features,
               "--topics", 47, "--labelled", 0.08, "-o", folder)
    return folder


def tasks(bench: Bench, nodes: int) -> dict[str, Run]:
    folder, model = generated(bench, nodes, 50.8, 100), bench.work / "scale.kith"
    runs = {
        "info": bench.kith("info", folder),
        "fit, 3-layer GCN, 3 epochs": bench.kith("fit", folder, *THREE_LAYERS, *LIMIT, "-o", model),
        "search, no query": bench.kith("search", model),
        "fit, the default": bench.kith("fit", folder, *LIMIT, "-o", model),
        "overlap --seeds none": bench.kith("overlap", folder, "--seeds", "none"),
    }
    shutil.rmtree(folder)
    model.unlink()
    return runs


def growth(bench: Bench) -> Iterator[Sequence[object]]:
    small, large = tasks(bench, 240_000), tasks(bench, 2_400_000)
    for name, a in small.items():
        b = large[name]
        accuracy = 100 * b["accuracy"] if name.startswith("fit") else ""
        yield name, a.seconds, b.seconds, b.seconds / a.seconds, a.peak_mb, b.peak_mb, b.peak_mb / a.peak_mb, accuracy


def wide(bench: Bench) -> Iterator[Sequence[object]]:
    folder, model = generated(bench, 1_200_000, 14, 256), bench.work / "scale.kith"
    for name, flags in {"the default": [], "--preset paper --epochs 3": ["--preset", "paper", "--epochs", "3"]}.items():
        done = bench.kith("fit", folder, *flags, "--memory", "1GiB", "-o", model)
        yield name, done.seconds, done.peak_mb, 100 * done["accuracy"]
    shutil.rmtree(folder)
    model.unlink()


def run(bench: Bench) -> None:
    table("240,000 nodes beside 2,400,000 (61 million links, 100 features, 8% seeds); fit under --memory 2GiB",
          ["command", "small s", "large s", "ratio", "small MiB", "large MiB", "ratio", "accuracy %"], growth(bench))
    table("1,200,000 nodes with 256 features (1.2 GB) under --memory 1GiB",
          ["fit", "seconds", "peak MiB", "accuracy %"], wide(bench))
