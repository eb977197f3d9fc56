"""The speed of training rounds, a projection to more workers, and the accuracy of other settings on shards."""

from collections.abc import Iterator
from itertools import chain

from harness import Bench, Run, table
from suites.cluster import HEADER, accuracies, few_seeds, fit

NODES, EPOCHS = 1_000_000, 5
SETTINGS = ("--model", "gcn", "--epochs", EPOCHS)


def epoch(run: Run, round_seconds: float) -> float:
    """An epoch's time, given a round's: small shards take several rounds for one."""
    return round_seconds * int(run["cluster"]["rounds"]) / EPOCHS


def speed(bench: Bench) -> None:
    folder = bench.work / f"cluster-{NODES}"
    if not folder.exists():
        bench.kith("generate", "attributed", "--nodes", NODES, "--topics", 40, "--features", 128, "--labelled", 0.5,
                   "-o", folder)
    alone = bench.kith("fit", folder, "--threads", 1, *SETTINGS)
    runs = {division: fit(bench, folder, *division, *SETTINGS) for division in ((1, 1), (1, 2), (2, 2))}
    times = {division: run["cluster"]["round_seconds"] for division, run in runs.items()}
    table(
        f"Training rounds on one-thread workers: a GCN on {NODES:,} generated nodes with 128 features, "
        f"a folder as the store, median of {EPOCHS} rounds of an epoch each",
        ["workers", "shards", "s a round", "times as long as 2 workers", "embedding s", "accuracy %"],
        chain([["kith fit", "", alone["epoch_seconds"], alone["epoch_seconds"] / times[2, 2], "",
                100 * alone["accuracy"]]],
              ([*division, times[division], times[division] / times[2, 2], run["cluster"]["inference_seconds"],
                100 * run["accuracy"]] for division, run in runs.items())),
    )

    def projection() -> Iterator[list[object]]:
        two = runs[2, 2]["cluster"]
        messages = max(0.0, two["round_seconds"] - two["shard_seconds"] - two["average_seconds"]) / 2
        for workers in (16, 64):
            run = fit(bench, folder, 1, workers, *SETTINGS)
            costs = [run["cluster"]["shard_seconds"], run["cluster"]["average_seconds"], messages * workers]
            projected = epoch(run, sum(costs))
            yield [workers, run["cluster"]["rounds"] / EPOCHS, *costs, projected, times[1, 1] / projected,
                   100 * run["accuracy"]]

    table(
        "A PROJECTION, not a measurement, of that training on more workers. Measured with as many shards on one "
        "worker: a round's slowest shard, the averaging and the accuracy. Assumed: messages cost each worker what "
        "they cost one of 2, with no overlap, and the store is as quick as a local folder",
        ["workers", "rounds an epoch", "shard s", "averaging s", "messages s", "projected s an epoch",
         "projected speed-up", "accuracy %"],
        projection(),
    )


def run(bench: Bench) -> None:
    speed(bench)
    graphs = [bench.planted(), few_seeds(bench), *(bench.data / name for name in ("cora", "citeseer", "debian-apps"))]
    table("Accuracy on shards with other settings: % of the test nodes (or of all but the seeds), one seed", HEADER,
          chain(accuracies(bench, graphs, "--preset paper", 1), accuracies(bench, graphs[:-1], "", 1)))
