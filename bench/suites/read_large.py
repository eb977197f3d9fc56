"""Reading an edge list the size of ogbn-products, and a tenth of it."""

from collections.abc import Iterator, Sequence

from harness import Bench, table
from suites.read import edge_list


def sizes(bench: Bench) -> Iterator[Sequence[object]]:
    for nodes, links in ((240_000, 6_100_000), (2_400_000, 61_000_000)):
        path = edge_list(bench, nodes, links, "user{}")
        kith = bench.kith("info", path)
        yield kith["nodes"], kith["edges"], path.stat().st_size >> 20, kith.seconds, kith.peak_mb
        path.unlink()


def run(bench: Bench) -> None:
    table("`kith info` on a CSV of random links among string ids",
          ["nodes", "links", "file MB", "seconds", "peak MB"], sizes(bench))
