"""Communities without labels: how well they match known ones, and how far repeated fits agree."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import numpy as np
import pandas as pd

from harness import Bench, table
from suites.overlap import find, read

Row = list[object]
SETS = ["cora", "citeseer", "pubmed", "cora-ml", "debian-apps", "amazon-photo", "blogcatalog"]
NOCD = {"facebook-348": 36.4, "facebook-414": 59.8, "facebook-686": 21.0, "facebook-1684": 34.7}
"""The best overlapping NMI of Shchur and Günnemann (2019)."""


def fit(bench: Bench, folder: Path, *flags: object) -> tuple[float, int]:
    """The NMI and the count of level 1. One epoch will do, since the network gives only the embeddings."""
    done = bench.kith("fit", folder, "--seeds", "none", "--epochs", 1, *flags, "-o", bench.work / "tree.kith")
    if not list(folder.glob("labels.csv*")):
        return 0, done["communities"]
    return 100 * bench.kith("eval", bench.work / "tree.kith", find(folder, "labels"))["nmi"], done["communities"]


def classes(folder: Path) -> int:
    return int(read(find(folder, "labels")).label.nunique())


def with_mean(rows: Iterator[Row]) -> Iterator[Row]:
    seen = []
    for row in rows:
        seen.append(row)
        yield row
    columns = list(zip(*seen, strict=True))[1:]
    yield ["mean", *(fmean(column) if isinstance(column[0], float) else "" for column in columns)]


def accuracy(bench: Bench) -> Iterator[Row]:
    for name in SETS:
        folder = bench.data / name
        given, _ = fit(bench, folder, "--communities", classes(folder))
        yield [name, *fit(bench, folder), given, fit(bench, folder, "--links-only")[0]]


def shuffled(bench: Bench, name: str, rows: bool) -> Path:
    """A copy of a set with its rows in another order, or else with its features dealt to other nodes."""
    folder, rng = bench.work / f"{name}-{'reordered' if rows else 'shuffled'}", np.random.default_rng(0)
    folder.mkdir(exist_ok=True)
    for stem in "nodes", "edges", "labels", "features":
        for path in (bench.data / name).glob(f"{stem}.csv*"):
            cells = read(path)
            if rows:
                cells = cells.sample(frac=1, random_state=rng)
            elif stem == "features":
                ids = cells.node.unique()
                cells["node"] = cells.node.map(dict(zip(ids, rng.permutation(ids), strict=True)))
            cells.to_csv(folder / f"{stem}.csv", index=False)
    return folder


def harm(bench: Bench) -> Iterator[Row]:
    for folder in [*(shuffled(bench, name, rows=False) for name in SETS[:2]), *(bench.data / name for name in NOCD)]:
        yield [folder.name, fit(bench, folder)[0], fit(bench, folder, "--links-only")[0]]


def members(bench: Bench, folder: Path, seed: int, out: Path) -> pd.DataFrame:
    fit(bench, folder, "--seed", seed)
    bench.kith("export", bench.work / "tree.kith", "-o", out)
    return read(out).set_index("node")


def stability(bench: Bench) -> Iterator[Row]:
    first_path, other_path = bench.work / "first.csv", bench.work / "other.csv"
    for name in "vis", "cora":
        first = members(bench, bench.data / name, 0, first_path)
        sure, largest = pd.to_numeric(first.confidence) >= 0.95, first.community_id.value_counts(normalize=True).max()
        for change, folder, seed in ("seed", bench.data / name, 1), ("row order", shuffled(bench, name, rows=True), 0):
            other = members(bench, folder, seed, other_path).community_id[first.index]
            stays = other == other.groupby(first.community_id).transform(lambda ids: ids.mode()[0])
            ari = bench.kith("eval", other_path, first_path)["ari"]
            yield [name, change, ari, f"{sure.mean():.0%}", f"{stays[sure].mean():.1%}", f"{largest:.0%}"]


def circles(bench: Bench) -> Iterator[Row]:
    found = bench.work / "found.csv"
    for name, published in NOCD.items():
        folder = bench.data / name
        bench.kith("overlap", folder, "--communities", classes(folder), "-o", found)
        yield [name, 100 * bench.kith("eval", found, find(folder, "labels"), "--complete")["onmi"], published]


def run(bench: Bench) -> None:
    table("NMI of level 1 without seeds, times 100", ["graph", "default", "communities", "given K", "links only"],
          with_mean(accuracy(bench)))
    table("NMI where attributes should do no harm", ["graph", "default", "links only"], harm(bench))
    table("Level 1 of a repeated fit; sure nodes have a confidence of 0.95",
          ["graph", "another", "ARI", "sure", "of which stay", "largest community"], stability(bench))
    table("Overlapping NMI of overlap, given K", ["graph", "kith", "NOCD"], with_mean(circles(bench)))
