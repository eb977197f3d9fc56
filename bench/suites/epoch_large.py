"""Epochs of other models, widths and depths beside tuned PyTorch Geometric, and accuracy by depth."""

from harness import Bench, table
from suites.epoch import CITATIONS, HEADER, METHOD, accuracy, compare

GCN_SETTINGS = ["--hidden 100", "--hidden 47", "--layers 3", "--layers 4"]
# The peer's GraphSAGE takes every neighbour.
MODELS = [("--model sage", "--neighbours 0"), ("--model gat --heads 1", ""), ("--model gat --heads 8", "")]
DEPTHS = [2, 12, 32]


def run(bench: Bench) -> None:
    graphs = [(bench.data / name, 20) for name in CITATIONS] + [(bench.planted(), 3)]
    cases = [(*graph, settings) for graph in graphs for settings in GCN_SETTINGS]
    cases.append((bench.planted(features=100, classes=47), 3, "--hidden 100"))
    table(f"GCN at other widths and depths: otherwise {METHOD}", HEADER, (compare(bench, *case) for case in cases))
    table(f"GraphSAGE and GAT: otherwise {METHOD}", HEADER,
          (compare(bench, *graph, f"{model} --hidden 128", extra) for graph in graphs for model, extra in MODELS))
    table(
        "Accuracy by depth: %, --preset paper with --parts 1 --hidden 64 --epochs 200, mean of 3 seeds",
        ["graph", "model", *(f"{depth} layers" for depth in DEPTHS)],
        ([name, model, *(accuracy(bench, name, 3, "--model", model, "--layers", depth, "--parts", 1, "--hidden", 64,
                                  "--epochs", 200) for depth in DEPTHS)]
         for name in CITATIONS for model in ["gcn", "gcnii"]),
    )
