"""The default fit with many labels: its score on published splits, and its time beside one deep network in PyG."""

import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from harness import Bench, table


class Case(NamedTuple):
    published: float
    """The best of Luo, Shi and Wu (2024) and Deng, Yue and Zhang (2024), each tuned for the set."""
    runs: int
    peer: str


CASES = {
    "amazon-photo": Case(96.8, 3, "--model sage --layers 6 --hidden 64 --dropout 0.2 --lr 0.001 --decay 5e-5"),
    "squirrel-filtered": Case(45.0, 10, "--model gcn --layers 4 --hidden 256 --dropout 0.7 --decay 5e-4"),
    "minesweeper": Case(97.9, 3, "--model gcn --layers 12 --hidden 64 --dropout 0.2"),
    "tolokers": Case(85.2, 3, "--model sage --layers 4 --hidden 64 --dropout 0.2"),
}
PATIENCE = 6
"""The peer is stopped after this many times kith's seconds."""


def with_split(bench: Bench, name: str, split: int) -> Path:
    """A folder like the set's own, with one of its published splits if it has several."""
    source, folder = bench.data / name, bench.work / f"{name}-{split}"
    if not (source / "splits.csv.gz").exists():
        return source
    if not folder.exists():
        folder.mkdir()
        for path in source.iterdir():
            if path.name.split(".")[0] in ("nodes", "edges", "features", "labels"):
                (folder / path.name).symlink_to(path)
        rows = pd.read_csv(source / "splits.csv.gz").merge(pd.read_csv(source / "labels.csv.gz"))
        for part, members in rows[rows.split == split].groupby("part"):
            members[["node", "label"]].to_csv(folder / f"{part}.csv", index=False)
    return folder


def test_score(bench: Bench, folder: Path, model: Path) -> float:
    """AUC where there are two classes, and else accuracy."""
    exported = bench.work / "labels.csv"
    bench.kith("export", model, "--probabilities", "-o", exported)
    rows = pd.read_csv(next(folder.glob("test.csv*"))).merge(pd.read_csv(exported))
    if rows.label.nunique() > 2:
        return float((rows.label == rows.community).mean())
    positive = rows.label == rows.label.max()
    ranks, count = rows[f"p_{rows.label.max()}"].rank(), positive.sum()
    return float((ranks[positive].mean() - (count + 1) / 2) / (len(rows) - count))


def fits(bench: Bench, name: str) -> Iterator[tuple[float, float]]:
    """The score and seconds of each run: on a split of its own, or else with a seed of its own."""
    for run in range(CASES[name].runs):
        folder, model = with_split(bench, name, run), bench.work / "labels.kith"
        seconds = bench.kith("fit", folder, "--seed", run + 1, "-o", model).seconds
        yield test_score(bench, folder, model), seconds


def row(bench: Bench, name: str, case: Case) -> Sequence[object]:
    scores, seconds = zip(*fits(bench, name), strict=True)
    target = min(scores[0], case.published / 100)
    peer = bench.peer("pyg_deep", with_split(bench, name, 0), *case.peer.split(),
                      "--target", target, "--seconds", PATIENCE * seconds[0])
    ratio = f"{'' if peer['score'] >= target else 'over '}{peer['training_seconds'] / seconds[0]:.1f}"
    return [name, case.runs, 100 * statistics.mean(scores), f"{100 * statistics.stdev(scores):.1f}", case.published,
            seconds[0], 100 * peer["score"], peer["training_seconds"], ratio]


def run(bench: Bench) -> None:
    table("The default fit with many labels: accuracy, or AUC for two classes, in %. Times are on the first split: "
          "kith's whole process, and PyG's training alone until it matches kith or the published score",
          ["graph", "runs", "kith", "SD", "best published", "kith s", "PyG", "PyG s", "speed-up"],
          (row(bench, name, case) for name, case in CASES.items()))
