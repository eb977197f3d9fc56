"""From a file to a named tree of communities, beside Polars, NetworKit and scikit-learn."""

from collections.abc import Sequence

from harness import Bench, table

GRAPHS = ["cora-ml", "vis", "coauthor-physics", "debian"]
TURNS = 3


def row(bench: Bench, name: str) -> Sequence[object]:
    folder = bench.data / name
    turns = [(bench.kith("fit", folder, "--seeds", "none", "-o", bench.work / "pipeline.kith").seconds,
              *(bench.peer("named_tree", folder, *flags)["seconds"] for flags in ([], ["--links-only"])))
             for _ in range(TURNS)]
    ours, same, least = map(min, zip(*turns, strict=True))
    return [name, ours, same, same / ours, least, least / ours]


def run(bench: Bench) -> None:
    table("A fit without seeds, whole process, which also trains embeddings, indexes and saves; beside the peers "
          "without their imports, taking the same steps to two levels, or the shortest way: one run on the links "
          f"(the best of {TURNS} turns each)",
          ["graph", "kith s", "same steps s", "speed-up", "shortest way s", "speed-up"],
          (row(bench, name) for name in GRAPHS))
