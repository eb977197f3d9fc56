"""Graphs of Amazon2M's size and a tenth of it, and bulky data under a memory limit. It needs 12 GB of disk."""

import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

import bulky
from harness import Bench, Run, measure, table
from shapes import folder_of

THREE_LAYERS = ["--model", "gcn", "--layers", "3", "--epochs", "3"]
LIMIT = ["--memory", "2GiB"]
BULKY_NODES, TOO_LITTLE = 300_000, 100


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
        "overlap": bench.kith("overlap", folder),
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


def as_csv(folder: Path) -> None:
    """Replace a folder's features.npy with a table of the same numbers."""
    vectors = np.load(folder / "features.npy", mmap_mode="r")
    ids = csv.read_csv(folder / "nodes.csv").column(0)
    names = ["node", *(f"x{c}" for c in range(vectors.shape[1]))]
    schema = pa.schema([(names[0], ids.type), *((name, pa.float32()) for name in names[1:])])
    with csv.CSVWriter(folder / "features.csv", schema) as out:
        for first in range(0, len(ids), 50_000):
            rows = slice(first, first + 50_000)
            out.write(pa.table([ids[rows], *vectors[rows].T], schema=schema))
    (folder / "features.npy").unlink()


def wide(bench: Bench) -> Iterator[Sequence[object]]:
    folder, model = generated(bench, 1_200_000, 14, 256), bench.work / "scale.kith"

    def fit(name: str, *flags: str) -> Sequence[object]:
        done = bench.kith("fit", folder, *flags, "--memory", "1GiB", "-o", model)
        return name, done.seconds, done.peak_mb, 100 * done["accuracy"]

    yield fit("the default")
    yield fit("--preset paper --epochs 3", "--preset", "paper", "--epochs", "3")
    as_csv(folder)
    yield fit("the default, with the features as CSV")
    shutil.rmtree(folder)
    model.unlink()


def at_named_size(bench: Bench, *args: object) -> Sequence[object]:
    """Ask for too little, and then for what the refusal names."""
    command = [bench.binary, *args, "--quiet", "--memory"]
    refused = measure("sh", "-c", '! "$@" 2>&1', "sh", *command, f"{TOO_LITTLE}MiB")
    [named] = map(int, re.findall(r"needs (?:about )?(\d+) MiB", refused.stdout))
    done = measure(*command, f"{named}MiB")
    return refused.seconds, refused.peak_mb, named, done.peak_mb, done.seconds


def refusals(bench: Bench) -> Iterator[Sequence[object]]:
    model, found = bench.work / "scale.kith", bench.work / "scale.csv"
    for shape in bulky.BULKY:
        folder, name = folder_of(bench.work, shape, BULKY_NODES), shape.__name__.replace("_", " ")
        yield name, "fit", *at_named_size(bench, "fit", folder, "-o", model)
        if shape in (bulky.text, bulky.weighted_links_alone):
            yield "", "predict", *at_named_size(bench, "predict", model, folder, "-o", found)
            yield "", "fit --seeds none", *at_named_size(bench, "fit", folder, "--seeds", "none", "-o", model)
        if shape is bulky.features_csv:
            yield "", "tune --hidden 16,256", *at_named_size(bench, "tune", folder, "--hidden", "16,256", "--epochs", 3)
        shutil.rmtree(folder)
    model.unlink()


def run(bench: Bench) -> None:
    table("240,000 nodes beside 2,400,000 (61 million links, 100 features, 8% seeds); fit under --memory 2GiB",
          ["command", "small s", "large s", "ratio", "small MiB", "large MiB", "ratio", "accuracy %"], growth(bench))
    table("1,200,000 nodes with 256 features (1.2 GB) under --memory 1GiB",
          ["fit", "seconds", "peak MiB", "accuracy %"], wide(bench))
    table(f"{BULKY_NODES:,} nodes under --memory {TOO_LITTLE}MiB, and then under the size that the refusal names",
          ["data", "command", "refused in s", "at peak MiB", "named MiB", "then peak MiB", "seconds"], refusals(bench))
