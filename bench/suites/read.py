"""Reading: a large edge list beside Polars and pandas, graph files beside igraph, and the real folders."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from harness import Bench, table


def edge_list(bench: Bench, nodes: int, links: int, id_format: str) -> Path:
    """Random links between string ids, in no order, which is the worst case for caches."""
    path = bench.work / f"edges-{nodes}-{links}-{len(id_format)}.csv"
    if not path.exists():
        rng = np.random.default_rng(0)
        ids = pa.array([id_format.format(i) for i in rng.permutation(nodes)])
        schema = pa.schema([("source", pa.string()), ("target", pa.string())])
        partial = path.with_suffix(".partial")
        with csv.CSVWriter(partial, schema, write_options=csv.WriteOptions(quoting_style="none")) as out:
            for done in range(0, links, 1_000_000):
                ends = rng.integers(nodes, size=(2, min(links - done, 1_000_000)))
                out.write(pa.table([ids.take(ends[0]), ids.take(ends[1])], schema=schema))
        partial.rename(path)
    return path


def beside_frames(bench: Bench) -> Iterator[Sequence[object]]:
    for id_format in ("user{}", "person.{}@example.org"):
        path = edge_list(bench, 1_000_000, 10_000_000, id_format)
        kith = bench.kith("info", path)
        yield id_format.format(123456), "kith", kith.seconds, kith.peak_mb, "", ""
        for library in ("polars", "pandas"):
            peer = bench.peer("read_frames", path, library)
            assert (peer["nodes"], peer["edges"]) == (kith["nodes"], kith["edges"])
            yield ("", library, peer["seconds"], peer.peak_mb,
                   peer["seconds"] / kith.seconds, peer.peak_mb / kith.peak_mb)


def beside_igraph(bench: Bench) -> Iterator[Sequence[object]]:
    for extension in ("graphml", "gml", "net"):
        path = bench.work / f"read.{extension}"
        peer = bench.peer("read_igraph", path)
        kith = min((bench.kith("info", path) for _ in range(3)), key=lambda run: run.seconds)
        assert (peer["nodes"], peer["edges"]) == (kith["nodes"], kith["edges"])
        yield extension, path.stat().st_size >> 20, kith.seconds, peer["seconds"], peer["seconds"] / kith.seconds
        path.unlink()


def folders(bench: Bench) -> Iterator[Sequence[object]]:
    for name in ("cora", "pubmed", "coauthor-physics", "debian", "com-dblp"):
        best = min((bench.kith("info", bench.data / name) for _ in range(3)), key=lambda run: run.seconds)
        yield name, best["nodes"], best["edges"], best["features"], best.seconds, best.peak_mb


def run(bench: Bench) -> None:
    table(
        "A CSV of 10 million random links among a million string ids, into CSR: "
        "kith's whole process against reading, numbering and SciPy without their imports",
        ["ids like", "reader", "seconds", "peak MB", "kith is faster by", "and smaller by"],
        beside_frames(bench),
    )
    table("100,000 named nodes and 600,000 weighted links: kith's whole process against igraph's reader, best of 3",
          ["format", "MB", "kith s", "igraph s", "kith is faster by"], beside_igraph(bench))
    table("`kith info` on a folder, whole process, best of 3",
          ["data", "nodes", "links", "features", "seconds", "peak MB"], folders(bench))
