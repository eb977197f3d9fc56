"""The speed of training rounds, a projection to more workers, each process's memory, and more accuracies."""

import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from harness import Bench, Run, table
from suites.cluster import HEADER, accuracies, command, few_seeds, fit

NODES, EPOCHS = 1_000_000, 5
SETTINGS = ("--model", "gcn", "--epochs", EPOCHS)
MANY = (16, 64)
LARGER = 64
"""How many times as large the graph of the second projection is."""
POLL = 0.001 / 8
"""The seconds that a worker pauses between looks at the store, for each shard in the fit."""


def generated(bench: Bench, name: str, *options: object) -> Path:
    folder = bench.work / f"cluster-{name}"
    if not folder.exists():
        bench.kith("generate", "attributed", *options, "-o", folder)
    return folder


def speed(bench: Bench, folder: Path) -> float:
    """Print the table, and give the time of an epoch on one worker."""
    alone = bench.kith("fit", folder, "--threads", 1, *SETTINGS)
    runs = {division: fit(bench, folder, *division, *SETTINGS) for division in ((1, 1), (1, 2), (2, 2))}
    two = runs[2, 2]["epoch_seconds"]
    table(
        f"Training on one-thread workers: {EPOCHS} epochs of a GCN on {NODES:,} generated nodes with 128 features, "
        "a folder as the store, medians over the rounds",
        ["workers", "shards", "s a round", "s an epoch", "times as long as 2 workers", "embedding s", "accuracy %"],
        chain([["kith fit", "", "", alone["epoch_seconds"], alone["epoch_seconds"] / two, "", 100 * alone["accuracy"]]],
              ([*division, run["cluster"]["round_seconds"], run["epoch_seconds"], run["epoch_seconds"] / two,
                run["cluster"]["inference_seconds"], 100 * run["accuracy"]] for division, run in runs.items())),
    )
    return float(runs[1, 1]["epoch_seconds"])


def messages(bench: Bench) -> dict[int, tuple[float, float]]:
    """Print the table, and give the seconds of a job's start and of a round for each number of workers."""
    folder = generated(bench, "tiny", "--nodes", 2000, "--features", 16, "--labelled", 0.5)
    costs = {}
    for workers in (2, *MANY):
        stats = fit(bench, folder, workers, workers, "--model", "gcn", "--hidden", 16)["cluster"]
        costs[workers] = (stats["training_seconds"] - stats["rounds"] * stats["round_seconds"], stats["round_seconds"])
    table("What messages cost: 50 rounds with next to nothing to train, and every worker a process on this machine",
          ["workers", "s to start and end the job", "s a round"], ([workers, *cost] for workers, cost in costs.items()))
    return costs


def projection(bench: Bench, folder: Path, epoch: float) -> None:
    costs = messages(bench)
    # A shard of the larger graph has parts of 2,000 nodes, as this has with so many.
    unit = fit(bench, folder, 1, 1, *SETTINGS, "--parts", NODES // 2000)["cluster"]
    runs: dict[int, Run] = {workers: fit(bench, folder, 1, workers, *SETTINGS) for workers in MANY}

    def row(times: int, workers: int, rounds: int, shard: float, accuracy: object) -> list[object]:
        merge, (start, crowded) = runs[workers]["cluster"]["average_seconds"], costs[workers]
        spread = costs[2][1] + workers * POLL
        speed_ups = (times * EPOCHS * epoch / (start + rounds * (shard + merge + cost)) for cost in (crowded, spread))
        return [times * NODES, workers, rounds, shard, merge, *speed_ups, accuracy]

    table(
        "A PROJECTION, not a measurement, of that training on more workers, and on a larger graph. Measured with as "
        "many shards on one worker: a round's slowest shard, the merge and the accuracy. For the larger graph, a "
        f"shard's time is scaled from {NODES:,} nodes in parts of its size, and one worker's from the table above. "
        "The low speed-up takes a round's messages from the last table, where all workers queue for this machine's "
        "cores; the high one takes those of 2 workers, plus the pause between polls. Both assume a store as quick as "
        "a local folder, and leave out reading, partitioning and embedding",
        ["nodes", "workers", "rounds", "shard s", "merge s", "speed-up, low", "high", "accuracy %"],
        chain((row(1, workers, run["cluster"]["rounds"], run["cluster"]["shard_seconds"], 100 * run["accuracy"])
               for workers, run in runs.items()),
              (row(LARGER, workers, unit["rounds"], unit["shard_seconds"] * LARGER / workers, "") for workers in MANY)),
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
    projection(bench, folder, speed(bench, folder))
    table("Who holds the features: peak resident MB in a GCN's fit of 100,000 nodes, with 8 shards on 2 workers",
          ["features", "limit", "their file", "coordinator", "a worker"], memory(bench))
    graphs = [bench.planted(), few_seeds(bench), *(bench.data / name for name in ("cora", "citeseer", "debian-apps"))]
    table("Accuracy on shards with other settings: % of the test nodes (or of all but the seeds), one seed", HEADER,
          chain(accuracies(bench, graphs, "--preset paper", 1), accuracies(bench, graphs[:1], "", 1)))
