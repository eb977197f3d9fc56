"""The speed of training rounds, the bytes that they move, each process's memory, and more accuracies."""

import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from harness import Bench, table
from suites.cluster import HEADER, accuracies, command, few_seeds, fit

NODES, EPOCHS = 1_000_000, 3
SETTINGS = ("--model", "gcn", "--epochs", EPOCHS)
HEAVY = (*SETTINGS, "--layers", 3, "--hidden", 512)
"""Enough work for rounds of half a second or more, which is what a cluster is for."""


def generated(bench: Bench, name: str, *options: object) -> Path:
    folder = bench.work / f"cluster-{name}"
    if not folder.exists():
        bench.kith("generate", "attributed", *options, "-o", folder)
    return folder


def speed(bench: Bench, folder: Path) -> None:
    alone = bench.kith("fit", folder, "--threads", 1, *HEAVY)
    runs = {division: fit(bench, folder, *division, *HEAVY) for division in ((1, 1), (1, 2), (2, 2))}
    two = runs[2, 2]["epoch_seconds"]
    table(
        f"Training on one-thread workers: {EPOCHS} epochs of a wide GCN on {NODES:,} generated nodes, "
        "a folder as the store, medians over the rounds",
        ["workers", "shards", "s a round", "s an epoch", "times as long as 2 workers", "MB a round", "embedding s",
         "accuracy %"],
        chain([["kith fit", "", "", alone["epoch_seconds"], alone["epoch_seconds"] / two, "", "",
                100 * alone["accuracy"]]],
              ([*division, run["cluster"]["round_seconds"], run["epoch_seconds"], run["epoch_seconds"] / two,
                run["cluster"]["round_bytes"] / 2**20, run["cluster"]["inference_seconds"], 100 * run["accuracy"]]
               for division, run in runs.items())),
    )


def peaks(*arguments: object) -> tuple[float, float]:
    """The peak resident MB of a coordinator and of its largest worker, which GNU time would not tell apart."""
    seen: dict[int, float] = {}
    with subprocess.Popen([*map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError):  # a process may end at any time
                children = " ".join(path.read_text() for path in Path(f"/proc/{process.pid}/task").glob("*/children"))
                for pid in (process.pid, *map(int, children.split())):
                    status = Path(f"/proc/{pid}/status").read_text()
                    if peak := re.search(r"Name:\s+kith.*VmHWM:\s+(\d+)", status, re.DOTALL):
                        seen[pid] = int(peak[1]) / 1024
            time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return seen.pop(process.pid), max(seen.values())


def memory(bench: Bench) -> Iterator[list[object]]:
    for kind, option, width, file in (("vectors", "--features", 2048, "features.npy"),
                                      ("text", "--words", 1000, "nodes.csv")):
        folder = generated(bench, kind, "--nodes", 100_000, option, width, "--labelled", 0.1)
        for limit in ((), ("--memory", "512MiB")):
            arguments = command(bench, folder, 2, 8, *SETTINGS, *limit, "-o", bench.work / "cluster.kith")
            yield [kind, " ".join(limit), (folder / file).stat().st_size / 2**20, *peaks(*arguments)]
    (bench.work / "cluster.kith").unlink()


def run(bench: Bench) -> None:
    folder = generated(bench, str(NODES), "--nodes", NODES, "--topics", 40, "--features", 128, "--labelled", 0.5)
    speed(bench, folder)
    table("Who holds the features: peak resident MB in a GCN's fit of 100,000 nodes, with 8 shards on 2 workers",
          ["features", "limit", "their file", "coordinator", "a worker"], memory(bench))
    graphs = [bench.planted(), few_seeds(bench), *(bench.data / name for name in ("cora", "citeseer", "debian-apps"))]
    table("Accuracy on shards with other settings: % of the test nodes (or of all but the seeds); means of 3 seeds, "
          "and one for the default", HEADER,
          chain(accuracies(bench, graphs, "--preset paper", 3), accuracies(bench, graphs[:1], "", 1)))
    hubs = [bench.data / name for name in ("debian", "squirrel-filtered")]
    many = generated(bench, "many", "--nodes", 80_000, "--topics", 150, "--mixing", 0.05, "--signal", 0.1,
                     "--features", 64, "--labelled", 0.03)
    table("The same with hubs, many small communities or a deep network: means of 3 seeds", HEADER,
          chain(accuracies(bench, hubs, "--model gcn", 3), accuracies(bench, [many], "--model gcn --epochs 250", 3),
                accuracies(bench, [bench.data / "minesweeper"], "--model residual", 3)))
