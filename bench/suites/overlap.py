"""Speed and memory of kith overlap, beside an explicit line graph in SciPy and igraph's Leiden."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from harness import Bench, table

Row = list[object]


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def find(folder: Path, name: str) -> Path:
    return next(folder.glob(f"{name}.csv*"))


def draw_seeds(truth: Path, share: float, seed: int, out: Path) -> Path:
    """Write a random share of each community, and at least one member, taking first those who are in no other."""
    rows = read(truth).sample(frac=1, random_state=seed)
    rows.columns = ["node", "label"]
    rows = rows.assign(shared=rows.node.duplicated(keep=False)).sort_values("shared", kind="stable")
    groups = rows.groupby("label").node
    rows[groups.cumcount() < (groups.transform("size") * share).round().clip(lower=1)][["node", "label"]].to_csv(
        out, index=False)
    return out


def link_labels(path: Path) -> dict[frozenset[str], str]:
    return {frozenset((row.source, row.target)): row.community for row in read(path).itertuples()}


def beside_scipy(bench: Bench) -> Iterator[Row]:
    enron = find(bench.data / "email-enron", "edges")
    bench.kith("partition", enron, "-k", 10, "-o", bench.work / "parts.csv")
    physics = bench.data / "coauthor-physics"
    for edges, seeds in (
        (find(physics, "edges"), physics / "train.csv"),
        (enron, draw_seeds(bench.work / "parts.csv", 0.01, 0, bench.work / "seeds.csv")),
    ):
        ours_path, theirs_path = bench.work / "links.csv", bench.work / "links-scipy.csv"
        ours = bench.kith("overlap", edges, "--seeds", seeds, "--preset", "paper", "--links", ours_path)
        theirs = bench.peer("linegraph_scipy", edges, seeds, "-o", theirs_path)
        expected = link_labels(theirs_path)
        same = len(link_labels(ours_path).items() & expected.items()) / len(expected)
        yield [edges.parent.name, ours["seconds"], theirs["seconds"], f"{theirs['seconds'] / ours['seconds']:.0f}x",
               ours.peak_mb, theirs.peak_mb, f"{same:.3%}"]


def beside_igraph(bench: Bench) -> Iterator[Row]:
    for name in "debian", "com-dblp":
        folder = bench.data / name
        seeds = folder / "train.csv"
        if not seeds.exists():
            seeds = draw_seeds(find(folder, "labels"), 0.1, 0, bench.work / "seeds.csv")
        leiden = bench.peer("leiden_igraph", find(folder, "edges"))["seconds"]
        for method, flags in (("default", [seeds]), ("paper", [seeds, "--preset", "paper"]), ("no seeds", ["none"])):
            ours = bench.kith("overlap", folder, "-o", bench.work / "members.csv", "--seeds", *flags)
            yield [name, method, ours["communities"], ours["sketched_hubs"], ours["seconds"], ours.peak_mb, leiden,
                   f"{ours['seconds'] / leiden:.1f}x"]


def growth(bench: Bench) -> Iterator[Row]:
    folders = {nodes: bench.work / f"overlapping-{nodes}" for nodes in (10_000, 100_000)}
    for nodes, folder in folders.items():
        if not folder.exists():
            bench.kith("generate", "overlapping", "--nodes", nodes, "--labelled", 0.1, "-o", folder)
    for method, flags in ("default", []), ("no seeds", ["--seeds", "none"]):
        small, large = (bench.kith("overlap", folder, *flags) for folder in folders.values())
        yield [method, small["seconds"], large["seconds"], f"{large['seconds'] / small['seconds']:.1f}x",
               small.peak_mb, large.peak_mb, f"{large.peak_mb / small.peak_mb:.1f}x"]


def dense(bench: Bench) -> Iterator[Row]:
    """The line graph's cost grows with the degree; the default's must not."""
    folder = bench.work / "overlap-dense"
    for degree in 10, 50, 150:
        links = 1_000_000
        bench.kith("generate", "attributed", "--nodes", 2 * links // degree, "--links", links, "--features", 1,
                   "--labelled", 0.08, "-o", folder)
        default, paper = bench.kith("overlap", folder), bench.kith("overlap", folder, "--preset", "paper")
        yield [degree, default["seconds"], default.peak_mb, paper["seconds"], paper.peak_mb]


def run(bench: Bench) -> None:
    table("overlap --preset paper beside an explicit line graph in SciPy (one run; seconds leave out reading and "
          "writing; email-enron's seeds are 1% of 10 parts)",
          ["graph", "kith s", "SciPy s", "faster", "kith MB", "SciPy MB", "same link labels"], beside_scipy(bench))
    table("overlap on a hub of degree 21,815 and on 4,961 communities, beside igraph's Leiden, which finds no overlap "
          "(one run; com-dblp's seeds are 10% of each community)",
          ["graph", "method", "communities", "hubs sketched", "kith s", "kith MB", "igraph s", "of igraph's time"],
          beside_igraph(bench))
    table("overlap on generated graphs of 10,000 and 100,000 nodes (mean degree 20; one run)",
          ["method", "small s", "large s", "time", "small MB", "large MB", "memory"], growth(bench))
    table("overlap with seeds on a million links, by mean degree (one run)",
          ["degree", "default s", "default MB", "paper s", "paper MB"], dense(bench))
