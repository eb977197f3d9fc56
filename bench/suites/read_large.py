"""Reading an edge list the size of ogbn-products."""

from harness import Bench, table
from suites.read import edge_list


def run(bench: Bench) -> None:
    kith = bench.kith("info", edge_list(bench, 2_400_000, 61_000_000, "user{}"))
    table("`kith info` on a CSV of 61 million random links among 2.4 million string ids",
          ["nodes", "links", "seconds", "peak MB"], [(kith["nodes"], kith["edges"], kith.seconds, kith.peak_mb)])
