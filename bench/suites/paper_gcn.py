"""Rerun the experiments of "Influential Attributed Communities via Graph Convolutional Network".

The paper splits the labels at random without giving the shares; these runs use 0.6, 0.2, 0.2. Its sweeps are figures
without numbers, so only their trends can be compared. Figures and their tables go to WORK/paper-gcn.
"""

import csv
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness import Bench, Run, table

GRAPHS = ["cora", "citeseer", "pubmed"]
PAPER = ["--preset", "paper", "--split", "0.6,0.2,0.2"]
METHODS = {
    "GAT": ["--model", "gat", "--parts", "1"],
    "GCN-FullBatch": ["--parts", "1"],
    "GraphSAGE": ["--model", "sage", "--parts", "1"],
    "InfACom-GCN": [],
}
LAYERS = [2, 3, 4]

# Tables 2 to 10, by graph and then in the order of METHODS: at 2, 3 and 4 layers.
# The paper has no memory for GraphSAGE.
PUBLISHED_MB = {
    "cora": [(92.67, 146.27, 209.12), (43.46, 46.5, 51.12), (), (33.54, 37.22, 38.6)],
    "citeseer": [(108.64, 161.76, 210.41), (45.86, 46.5, 52.71), (), (34.71, 38.68, 39.07)],
    "pubmed": [(81.61, 218.66, 270.18), (40.95, 47.93, 47.12), (), (35.41, 39.71, 40.41)],
}
PUBLISHED_MS = {
    "cora": [(377, 666, 976), (356, 470, 441), (5940, 208_000, 334_000), (86, 107, 116)],
    "citeseer": [(841, 1097, 1120), (999, 1079, 1020), (13_000, 44_000, 862_000), (244, 202, 258)],
    "pubmed": [(1240, 3000, 6000), (8040, 10_000, 12_000), (24_000, 87_000, 426_000), (981, 2000, 4000)],
}
PUBLISHED_ACCURACY = {
    "cora": [(78.64, 74.55, 66.97), (76.39, 75.88, 74.19), (75.96, 73.37, 69.66), (78.69, 75.39, 79)],
    "citeseer": [(60.6, 66.8, 55.39), (62.37, 56.93, 59.75), (60.18, 60, 60.35), (59.58, 57.73, 53.98)],
    "pubmed": [(80.87, 76.68, 68.6), (76.58, 78.34, 75.53), (79.41, 75.19, 74.54), (80.87, 78.61, 75.11)],
}
# Table 11: accuracy at 2 to 12 layers.
PUBLISHED_DEPTH = {
    "cora": [77.8, 77.66, 76.93, 77.85, 75.29, 58.22, 51.06, 33.37, 49.18, 46.57, 42.02],
    "citeseer": [62.03, 58.79, 51.64, 56.43, 58.76, 51.71, 48.95, 48.47, 28.23, 31.87, 29.11],
    "pubmed": [81.74, 81.41, 79.28, 80.57, 81.74, 77.72, 77.88, 76.44, 73.49, 39.94, 39.25],
}

LIMIT = ("--memory", "512MiB")
"""Without one, the garbage that may gather is larger than the methods' differences."""


def fit(bench: Bench, graph: str, *flags: object) -> Run:
    return bench.kith("fit", bench.data / graph, *PAPER, *flags)


def listed(values: Sequence[float], digits: int) -> str:
    return " / ".join(f"{value:,.{digits}f}" for value in values) or "-"


def comparison(bench: Bench) -> Iterator[Sequence[object]]:
    for graph in GRAPHS:
        for place, (method, flags) in enumerate(METHODS.items()):
            runs = [fit(bench, graph, "--layers", layers, *flags, *LIMIT) for layers in LAYERS]
            yield [
                graph, method,
                listed([100 * run["accuracy"] for run in runs], 1), listed(PUBLISHED_ACCURACY[graph][place], 1),
                listed([1000 * run["epoch_seconds"] for run in runs], 1), listed(PUBLISHED_MS[graph][place], 0),
                listed([run.peak_mb for run in runs], 0), listed(PUBLISHED_MB[graph][place], 0),
            ]


def plot(bench: Bench, path: Path, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    with path.with_suffix(".csv").open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    bench.kith("plot", "sweep", path.with_suffix(".csv"), "-o", path.with_suffix(".svg"))


def sweep(bench: Bench, out: Path, setting: str, values: Sequence[float], claim: str, layers: int = 2) -> None:
    scores = {
        graph: [trial["accuracy"] for trial in bench.kith(
            "tune", bench.data / graph, *PAPER, "--layers", layers, f"--{setting}", ",".join(map(str, values)),
        )["trials"]]
        for graph in GRAPHS
    }
    table(f"Accuracy on val by {setting}, %, {layers} layers. The paper: {claim}", ["graph", *map(str, values)],
          ([graph, *(100 * score for score in scores[graph])] for graph in GRAPHS))
    plot(bench, out / f"{setting}-{layers}-layers", [setting, "graph", "accuracy"],
         [[value, graph, score] for graph in GRAPHS for value, score in zip(values, scores[graph], strict=True)])


def depth(bench: Bench, out: Path) -> None:
    depths = range(2, 13)
    for graph in GRAPHS:
        curves = {"published": PUBLISHED_DEPTH[graph]}
        for model in ["gcn", "gcnii"]:
            seeds = range(1 if graph == "pubmed" else 3)
            curves[model] = [
                100 * statistics.mean(
                    fit(bench, graph, f"--model={model}", f"--layers={layers}", f"--seed={seed}")["accuracy"]
                    for seed in seeds
                )
                for layers in depths
            ]
        table(f"Test accuracy by layers on {graph}, %, mean of {len(seeds)}", ["", *map(str, depths)],
              ([name, *map(float, curve)] for name, curve in curves.items()))
        plot(bench, out / f"depth-{graph}", ["layers", "model", "accuracy"],
             [[layers, name, score / 100] for name, curve in curves.items()
              for layers, score in zip(depths, curve, strict=True)])


def run(bench: Bench) -> None:
    out = bench.work / "paper-gcn"
    out.mkdir(exist_ok=True)
    sweep(bench, out, "lr", [0.01, 0.03, 0.05, 0.07, 0.1], "best at 0.01, and much worse at 0.1")
    sweep(bench, out, "dropout", [0, 0.2, 0.4, 0.6, 0.8], "accuracy falls as dropout rises")
    for layers in LAYERS:
        sweep(bench, out, "epochs", [5, 10, 25, 50, 100], "curves without figures", layers)
    table("Methods at 2 / 3 / 4 layers, one run each; kith's memory is that of the whole process, "
          f"under `{' '.join(LIMIT)}`",
          ["graph", "method", "accuracy %", "published", "ms an epoch", "published", "MB", "published"],
          comparison(bench))
    depth(bench, out)
