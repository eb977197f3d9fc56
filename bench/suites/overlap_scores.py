"""How well kith overlap recovers known communities, beside node label spreading and igraph's Leiden."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from harness import Bench, table
from peers import leiden_igraph
from suites.overlap import draw_seeds, find, read


@dataclass(frozen=True)
class Case:
    name: str
    score: str
    generate: str = ""
    """Arguments of kith generate; without them, the name is that of a real graph."""
    runs: int = 10
    share: float = 0.1


CASES = [
    Case("GN, z_out 5.5", "nmi", "gn --z-out 5.5", runs=30),
    Case("GN, z_out 7", "nmi", "gn --z-out 7", runs=30),
    Case("LFR, mixing 0.55", "nmi", "lfr --mixing 0.55", runs=5),
    Case("the same, one seed a community", "nmi", "lfr --mixing 0.55", runs=5, share=0),
    Case("A: 10% in two", "onmi", "overlapping --overlap 0.1"),
    Case("B: 50% in two", "onmi", "overlapping --overlap 0.5"),
    Case("C: 20% in four", "onmi", "overlapping --overlap 0.2 --memberships 4"),
    Case("D: 20% in two, few triangles", "onmi",
         "overlapping --mixing 0.2 --overlap 0.2 --min-degree 5 --max-degree 30 --min-size 100 --max-size 200"),
    *(Case(name, "accuracy") for name in ("football", "polbooks", "email-eu-core", "cora")),
    *(Case(f"facebook-{ego}", "onmi") for ego in (348, 414, 686, 1684)),
    Case("com-amazon-sample", "onmi", runs=1),
    Case("debian", "accuracy", runs=1, share=0.05),
]
METHODS = ["paper", "unrefined", "default", "spreading", "no seeds", "Leiden"]
FLAGS = {"paper": ["--preset", "paper"], "unrefined": ["--no-refine"], "default": []}


def spread(graph: Any, ids: Any, seeds: pd.DataFrame) -> pd.DataFrame:
    """Label spreading (Zhou et al., 2004) at alpha 0.9. A node joins each label with half the weight of its best."""
    seeds = seeds[seeds.node.isin(ids)]
    labels, names = pd.factorize(seeds.label)
    scale = sp.diags(np.array(graph.degree(), np.float32) ** -0.5)
    matrix = 0.9 * scale @ graph.get_adjacency_sparse().astype(np.float32) @ scale
    start = np.zeros((len(ids), len(names)), np.float32)
    start[ids.get_indexer(seeds.node), labels] = 1
    weights = start
    for _ in range(30):
        weights = matrix @ weights + start
    nodes, joined = np.nonzero(weights > 0.5 * weights.max(1, keepdims=True))
    return pd.DataFrame({"node": ids[nodes], "community": names[joined], "membership": weights[nodes, joined]})


def one_run(bench: Bench, case: Case, seed: int) -> Iterator[tuple[str, float]]:
    folder, found = bench.data / case.name, bench.work / "found.csv"
    if case.generate:
        folder = bench.work / f"{case.generate.replace(' ', '')}-{seed}"
        if not folder.exists():
            bench.kith("generate", *case.generate.split(), "--seed", seed, "-o", folder)
    edges, truth = find(folder, "edges"), find(folder, "labels")
    seeds = draw_seeds(truth, case.share, seed, bench.work / "seeds.csv")
    graph, ids = leiden_igraph.read(edges)
    linked: Path = bench.work / "linked.csv"
    read(truth).query("node in @ids").to_csv(linked, index=False)

    def scored(seeded: bool) -> float:
        if case.score == "accuracy" and seeded:
            return float(bench.kith("eval", found, linked, "--seeds", seeds, "--match", "name")["accuracy"])
        scores = bench.kith("eval", found, truth, "--keep-seeds", "--complete")
        return float(scores["onmi" if case.score == "onmi" else "nmi"])

    for method, flags in FLAGS.items():
        bench.kith("overlap", edges, "--seeds", seeds, *flags, "-o", found)
        yield method, scored(seeded=True)
    spread(graph, ids, read(seeds)).to_csv(found, index=False)
    yield "spreading", scored(seeded=True)
    bench.kith("overlap", edges, "--seed", seed, "-o", found)
    yield "no seeds", scored(seeded=False)
    random.seed(seed)
    pd.DataFrame({"node": ids, "community": graph.community_leiden("modularity").membership}).to_csv(found, index=False)
    yield "Leiden", scored(seeded=False)


def rows(bench: Bench) -> Iterator[list[object]]:
    for case in CASES:
        scores = defaultdict(list)
        for seed in range(case.runs):
            for method, score in one_run(bench, case, seed):
                scores[method].append(score)
        yield [case.name, case.score, case.runs, *(f"{fmean(scores[method]):.3f}" for method in METHODS)]


def run(bench: Bench) -> None:
    table("overlap beside node label spreading and igraph's Leiden (means; seeds are 10% of each community, 5% on "
          "debian; accuracy is over linked non-seeds, and the two columns without seeds give NMI in its place)",
          ["graph", "score", "runs", *METHODS], rows(bench))
