"""Time and memory of a whole fit without seeds, from cora to 2.4 million nodes."""

import shutil
from collections.abc import Iterator

from harness import Bench, table
from suites.scale_large import generated


def rows(bench: Bench) -> Iterator[list[object]]:
    model, large = bench.work / "tree.kith", generated(bench, 2_400_000, 50.8, 100)
    for folder in *(bench.data / name for name in ("cora", "vis", "pubmed", "blogcatalog", "debian")), large:
        done = bench.kith("fit", folder, "--seeds", "none", "--memory", "4GiB", "-o", model)
        yield [folder.name, done["communities"], done["levels"], done.seconds, done.peak_mb]
    shutil.rmtree(large)
    model.unlink()


def run(bench: Bench) -> None:
    table("fit without seeds under --memory 4GiB; the last has 61 million links",
          ["graph", "communities", "levels", "seconds", "peak MiB"], rows(bench))
