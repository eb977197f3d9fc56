"""Rerun the experiments of "Detecting fuzzy network communities based on semi-supervised label propagation".

Every result comes from `kith overlap --preset paper`, with kith's default beside it. The paper does not say how many
seeds it used, so the curves are drawn for several shares. Figures and their tables go to WORK/paper-overlap.
"""

import csv
import itertools
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import igraph

from harness import Bench, table

PAPER = ("--preset", "paper")
METHODS: dict[str, tuple[float, Sequence[str]]] = {
    "paper, 10% seeds": (0.1, PAPER),
    "paper, 20% seeds": (0.2, PAPER),
    "paper, 30% seeds": (0.3, PAPER),
    "paper, 50% seeds": (0.5, PAPER),
    "default, 10% seeds": (0.1, ()),
}
REAL_NETWORKS = ("karate", "dolphins", "lesmis", "polbooks", "football", "jazz", "netscience")
PUBLISHED_WORDS = (
    "SCIENTIST INVENTOR GENIUS GIFTED BRILLIANT INTELLIGENT SMART SCIENCE INTELLIGENCE MUSICIAN",
    "SAX PIANO VIOLIN CORNET TUBA TIMPANI CELLO BAND FIDDLE",
    "BOXING BOAT RACE ELEVATOR ASCENT STAIRCASE STAIRWELL CLIMB BOBSLEIGH RESTING",
)

Communities = dict[str, set[str]]


def read_rows(path: Path) -> list[list[str]]:
    with path.open(newline="") as file:
        return list(csv.reader(file))[1:]


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def read_communities(path: Path) -> Communities:
    members: Communities = defaultdict(set)
    for node, community, *_ in read_rows(path):
        if community:
            members[community].add(node)
    return members


def shared_nodes(communities: Communities) -> set[str]:
    return {node for a, b in itertools.combinations(communities.values(), 2) for node in a & b}


def listing(nodes: Iterable[str]) -> str:
    return ", ".join(sorted(nodes, key=lambda node: (len(node), node))) or "none"


@dataclass(frozen=True)
class Experiments:
    bench: Bench
    out: Path

    def overlap(self, data: Path, name: str, *flags: object) -> Path:
        found = self.out / "runs" / f"{name}.csv"
        self.bench.kith("overlap", data, *flags, "-o", found)
        return found

    def plot(self, kind: str, name: str, *args: object) -> None:
        self.bench.kith("plot", kind, *args, "-o", self.out / f"{name}.svg")

    def curve(self, kind: str, setting: str, values: Sequence[float], runs: int, claim: str, holds_to: float) -> None:
        """NMI as communities blur, on fresh graphs for each value and run."""

        def row(value: float) -> list[float]:
            name = f"{kind}-{value}"
            data = self.out / "runs" / name

            def nmi(seed: int, share: float, flags: Sequence[str]) -> float:
                self.bench.kith("generate", kind, f"--{setting}", value, "--labelled", share, "--seed", seed,
                                "-o", data)
                found = self.overlap(data, name, *flags, "--threads", 1)
                return float(self.bench.kith("eval", found, data / "labels.csv", "--keep-seeds")["nmi"])

            return [mean(nmi(seed, *method) for seed in range(runs)) for method in METHODS.values()]

        with ThreadPoolExecutor(2) as pool:
            rows = dict(zip(values, pool.map(row, values), strict=True))
        table(f"{kind.upper()} benchmark: NMI over all nodes, mean of {runs} graphs", [setting, "published", *METHODS],
              ([str(value), claim if value <= holds_to else "", *scores] for value, scores in rows.items()))
        points = ([value, method, score] for value, scores in rows.items()
                  for method, score in zip(METHODS, scores, strict=True))
        self.plot("sweep", kind, write_rows(self.out / f"{kind}.csv", [setting, "method", "NMI"], points))

    def cliques(self) -> None:
        """A ring of unequal cliques, each sharing one node with the next."""
        sizes = (3, 8, 4, 12, 5, 6)
        starts = [0, *itertools.accumulate(size - 1 for size in sizes)]
        cliques = {f"clique of {size}": [str((start + i) % starts[-1]) for i in range(size)]
                   for start, size in zip(starts, sizes, strict=False)}
        links = write_rows(self.out / "runs" / "clique-links.csv", ["source", "target"],
                           (pair for nodes in cliques.values() for pair in itertools.combinations(nodes, 2)))
        seeds = write_rows(self.out / "runs" / "clique-seeds.csv", ["node", "label"],
                           ((nodes[1], name) for name, nodes in cliques.items()))
        found = self.overlap(links, "cliques", *PAPER, "--seeds", seeds)
        communities = read_communities(found)
        exact = sum(communities[name] == set(nodes) for name, nodes in cliques.items())
        table(f"A ring of cliques of sizes {sizes} that share single nodes, one seed each", ["", "published", "paper"],
              [["cliques found exactly", "all", f"{exact} of {len(sizes)}"],
               ["overlapping nodes", listing(map(str, starts[:-1])), listing(shared_nodes(communities))]])
        self.plot("network", "cliques", links, found, "--labels", 0)

    def karate(self) -> None:
        data, labelled = self.bench.data / "karate", self.out / "runs" / "karate-links.csv"

        def row(name: str, leaders: Sequence[int], published: str) -> list[object]:
            seeds = write_rows(self.out / "runs" / "karate-seeds.csv", ["node", "label"],
                               ((node, f"with {node}") for node in leaders))
            found = self.overlap(data, name, *PAPER, "--alpha", 0.85, "--seeds", seeds, "--links", labelled)
            self.plot("network", name, data, found, "--links", labelled, "--labels", 34)
            communities = read_communities(found)
            sides = read_communities(data / "labels.csv").values()
            whole = sum(any(side <= members for members in communities.values()) for side in sides)
            return [listing(map(str, leaders)), published, len(communities), whole, listing(shared_nodes(communities))]

        table("Karate club at alpha 0.85; a third community needs a third seed, which the paper does not name",
              ["seeds", "published", "communities", "factions found whole", "overlapping"],
              [row("karate", (1, 34), "the 2 factions; 3 overlaps"),
               row("karate-three", (1, 32, 34), "3 communities; 3, 10, 20, 28 overlap")])

    def modularity(self, name: str, runs: int = 10) -> list[object]:
        data = self.bench.data / name
        graph = igraph.Graph.TupleList(row[:2] for row in read_rows(data / "edges.csv"))
        random.seed(0)  # igraph draws from it too
        best = max((graph.community_leiden("modularity", n_iterations=-1) for _ in range(20)),
                   key=lambda partition: partition.modularity)
        scores = defaultdict(list)
        for _ in range(runs):
            seeds = write_rows(self.out / "runs" / "seeds.csv", ["node", "label"],
                               ((graph.vs[v]["name"], label) for label, members in enumerate(best)
                                for v in random.sample(members, max(1, round(len(members) / 5)))))
            for flags in (PAPER, ()):
                found = self.overlap(data, name, *flags, "--seeds", seeds, "--edge-weight", "none")
                scores[flags].append(self.bench.kith("eval", found, "--graph", data, "--edge-weight", "none"))
        return [name, float(best.modularity), *(mean(s["modularity"] for s in each) for each in scores.values())]

    def words(self) -> None:
        data = self.bench.data / "word-association"
        vocabulary = {row[0] for row in read_rows(data / "nodes.csv")}
        # The paper names no seeds. Without them kith seeds each community that Leiden finds.
        runs = {"paper": self.overlap(data, "words", *PAPER), "default": self.overlap(data, "words-default")}
        found = {method: list(read_communities(path).values()) for method, path in runs.items()}
        sizes = {method: [len(members) for members in each] for method, each in found.items()}
        table("Word association, weighted, no seeds", ["", "communities", "smallest", "largest", "mean size"],
              [["published", 367, 4, 339, 15.57],
               *([method, len(s), min(s), max(s), float(mean(s))] for method, s in sizes.items())])

        def examples() -> Iterator[list[object]]:
            for words in PUBLISHED_WORDS:
                known = set(words.split()) & vocabulary
                yield [words.lower(), len(known), *(max(len(known & c) for c in each) for each in found.values())]

        table("The paper's example communities: the most of their words in one found community",
              ["published", "in the data", *found], examples())
        self.plot("matrix", "words-matrix", data, runs["paper"], "--nested")
        self.plot("sizes", "words-sizes", runs["paper"])
        self.plot("network", "words-bright", data, runs["paper"], "--around", "BRIGHT", "--labels", 40)


def run(bench: Bench) -> None:
    paper = Experiments(bench, bench.work / "paper-overlap")
    (paper.out / "runs").mkdir(parents=True, exist_ok=True)
    paper.curve("gn", "z-out", (2, 3, 4, 5, 5.5, 6, 7, 8), runs=15, claim="≥ 0.99", holds_to=5.5)
    paper.curve("lfr", "mixing", (0.1, 0.3, 0.4, 0.5, 0.55, 0.6, 0.7, 0.8), runs=5, claim="≥ 0.9", holds_to=0.55)
    paper.cliques()
    paper.karate()
    table("Unweighted modularity, mean of 10 draws of 20% seeds from the best of 20 igraph Leiden partitions "
          '(published: "very close" to the best known; our copy lacks the table)',
          ["network", "that partition", "paper", "default"], map(paper.modularity, REAL_NETWORKS))
    paper.words()
