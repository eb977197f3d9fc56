"""The default fit: accuracy, calibration, and its time beside one GCN in tuned PyG."""

import csv
import statistics
from collections.abc import Sequence

import pandas as pd

from harness import Bench, table

WITH_PEER = ["cora", "citeseer", "pubmed"]
OTHERS = ["debian-apps", "debian", "cora-ml", "coauthor-physics"]
SEEDS = range(1, 6)
DRAWS = range(1, 11)
SEED_SHARES = {"cora-ml": 0.05, "debian-apps": 0.04, "pubmed": 0.005}


def calibration_error(bench: Bench, name: str) -> float:
    """The mean gap between confidence and accuracy over ten bins, for the last model fitted."""
    exported = bench.work / "accuracy.csv"
    bench.kith("export", bench.work / "accuracy.kith", "-o", exported)
    folder = bench.data / name
    scored = next(folder.glob("test.csv*"), None) or next(folder.glob("labels.csv*"))
    truth = pd.read_csv(scored, dtype=str, keep_default_na=False).set_index("node").label.to_dict()
    gaps, total = [0.0] * 10, 0
    with exported.open() as rows:
        for row in csv.DictReader(rows):
            if row["node"] in truth and row["community"] and row["seed"] == "false":
                confidence = float(row["confidence"])
                gaps[min(9, int(10 * confidence))] += confidence - (row["community"] == truth[row["node"]])
                total += 1
    return sum(map(abs, gaps)) / total


def row(bench: Bench, name: str) -> Sequence[object]:
    runs = [bench.kith("fit", bench.data / name, "--seed", seed, "-o", bench.work / "accuracy.kith") for seed in SEEDS]
    accuracies = [100 * run["accuracy"] for run in runs]
    cells: list[object] = [
        name, statistics.mean(accuracies), f"{statistics.stdev(accuracies):.1f}",
        100 * statistics.mean(run["expected_accuracy"] for run in runs),
        f"{100 * calibration_error(bench, name):.1f}", statistics.median(run.seconds for run in runs),
    ]
    if name not in WITH_PEER:
        return [*cells, "", ""]
    peer = bench.peer("pyg_train", bench.data / name)
    return [*cells, 100 * peer["accuracy"], peer["seconds"]]


def redrawn(bench: Bench, name: str, share: float) -> Sequence[object]:
    """One choice of seeds is lucky or unlucky for every run on it, so a bias shows only over many."""
    runs = [bench.kith("fit", bench.data / name, "--split", f"{share},0,{1 - share}", "--seed", seed) for seed in DRAWS]
    gaps = [100 * (run["expected_accuracy"] - run["accuracy"]) for run in runs]
    return [name, runs[0]["seeds"], 100 * statistics.mean(run["accuracy"] for run in runs),
            f"{statistics.mean(gaps):+.1f}", f"{statistics.stdev(gaps):.1f}"]


def run(bench: Bench) -> None:
    table("The default fit, mean of 5 seeds; kith's whole process, an ensemble weighed on val or on folds, "
          "beside one run of tuned PyG's GCN at 50 epochs, less its imports",
          ["graph", "accuracy %", "SD", "expected %", "calibration error %", "kith s", "PyG accuracy %", "PyG s"],
          (row(bench, name) for name in WITH_PEER + OTHERS))
    table(f"Expected accuracy from folds, over {len(DRAWS)} random choices of seeds and no val",
          ["graph", "seeds", "accuracy %", "expected less real", "SD"],
          (redrawn(bench, name, share) for name, share in SEED_SHARES.items()))
