"""A training epoch beside tuned PyTorch Geometric, the kernels' share of peak, and the paper preset's accuracy."""

import os
import re
import statistics
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness import ROOT, Bench, Run, measure, table
from suites.overlap import find

CITATIONS = ["cora", "citeseer", "pubmed"]
HEADER = ["graph", "settings", "kith ms", "PyG ms", "speed-up", "kith MB", "PyG MB", "memory"]
TURNS = 2
METHOD = "the paper's settings, AVX2 on both sides, median epoch of the better turn, peak memory of the whole process"
AVX2 = ["env", "GODEBUG=cpu.avx512f=off", "ATEN_CPU_CAPABILITY=avx2", "MKL_ENABLE_INSTRUCTIONS=AVX2",
        "ONEDNN_MAX_CPU_ISA=AVX2"]


def fit(bench: Bench, folder: Path, *flags: object) -> Run:
    return bench.kith("fit", folder, "--preset", "paper", "-o", bench.work / "epoch.kith", *flags)


def compare(bench: Bench, folder: Path, epochs: int, settings: str = "", kith_only: str = "",
            compiled: bool = False) -> Sequence[object]:
    """A row under HEADER. Both programs get the flags in settings. With compiled, the peer's better time counts.

    kith computes only what reaches a seed and PyG every node, so on the citation graphs every node is a seed.
    """
    flags, seeds = ["--epochs", epochs, *settings.split()], "labels" if folder.name in CITATIONS else "train"
    fitting = [*AVX2, bench.binary, "fit", folder, "--preset", "paper", "--seeds", find(folder, seeds),
               "--json", "--quiet", *flags, *kith_only.split()]
    peer = [*AVX2, sys.executable, ROOT / "bench" / "peers" / "pyg_train.py", folder, "--seeds", seeds, *flags]
    turns = [(measure(*fitting), measure(*peer)) for _ in range(TURNS)]
    ours = min((run for run, _ in turns), key=lambda run: run["epoch_seconds"])
    theirs = [*(run for _, run in turns), *(measure(*peer, "--compile") for _ in range(TURNS * compiled))]
    seconds = min(run["epoch_seconds"] for run in theirs)
    return [
        folder.name, settings, 1000 * ours["epoch_seconds"], 1000 * seconds, seconds / ours["epoch_seconds"],
        ours.peak_mb, theirs[0].peak_mb, f"{ours.peak_mb / theirs[0].peak_mb:.0%}",
    ]


def kernel_rates() -> dict[str, float]:
    """GFLOP/s on one core, by the name of the Go benchmark."""
    done = measure("go", "test", "-run=^$", "-bench=./(avx|neon)", "-benchtime=200ms", "-cpu=1",
                   "./internal/base/kernel")
    return {name: float(rate) for name, rate in re.findall(r"^Benchmark(\S+).*?([\d.]+) GFLOP/s", done.stdout, re.M)}


def shares_of_peak(bench: Bench) -> Iterator[Sequence[object]]:
    rates = kernel_rates()
    peaks = {name.split("/")[1]: rate for name, rate in rates.items() if name.startswith("Peak")}
    for name, rate in rates.items():
        peak = peaks.get(name.split("/")[1])
        yield name, rate, f"{rate / peak:.0%}" if peak else ""
    # Each layer's product and its weights' gradient, and the second layer's input gradient, for every node.
    nodes, features, hidden, classes = 170_000, 128, 128, 40
    flops = 2 * nodes * hidden * (2 * features + 3 * classes)
    rate, cores = flops / 1e9 / fit(bench, bench.planted(), "--epochs", 10)["epoch_seconds"], os.cpu_count() or 1
    share = f"{rate / (cores * max(peaks.values())):.0%}" if peaks else ""
    yield f"a whole epoch on planted, {cores} cores, counting only dense products", rate, share


def accuracy(bench: Bench, name: str, seeds: int, *flags: object) -> float:
    runs = (fit(bench, bench.data / name, "--seed", seed, *flags) for seed in range(1, seeds + 1))
    return 100 * statistics.mean(run["accuracy"] for run in runs)


def run(bench: Bench) -> None:
    graphs = [(bench.data / name, 50) for name in CITATIONS] + [(bench.planted(), 7)]
    cases = [(*graph, settings) for graph in graphs for settings in ["", "--dropout 0"]]
    table(f"A GCN epoch beside tuned PyG, as it is or under torch.compile, whichever is faster: {METHOD}", HEADER,
          (compare(bench, *case, compiled=True) for case in cases))
    table("Kernels on one core, against a loop of nothing but multiply-adds", ["work", "GFLOP/s", "of peak"],
          shares_of_peak(bench))
    table("Accuracy of --preset paper on the public splits: %, mean of 5 seeds", CITATIONS,
          [[accuracy(bench, name, 5) for name in CITATIONS]])
