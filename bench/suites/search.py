"""Search: its quality on Debian's subject tags and on planted teams, and its speed beside SciPy and igraph."""

import json
import re
import shutil
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean, median
from typing import Any

import pandas as pd

from harness import ROOT, Bench, table

Result = dict[str, Any]
Topic = tuple[str, set[str]]

# Like those in debtags.csv, these queries are model-written. The two halves of a list share no class.
CLASS_QUERIES = {
    "cora-ml": {
        "cbr": "Case-Based", "case": "Case-Based", "genetic": "Genetic_Algorithms",
        "evolutionary": "Genetic_Algorithms", "ilp": "Rule_Learning", "logic": "Rule_Learning",
        "neural": "Neural_Networks", "bayesian": "Probabilistic_Methods", "probabilistic": "Probabilistic_Methods",
        "reinforcement": "Reinforcement_Learning", "pac": "Theory", "bounds": "Theory",
    },
    "coauthor-physics": {
        "laser": "phys_rev_a", "entanglement": "phys_rev_a", "superconductivity": "phys_rev_b",
        "nuclear": "phys_rev_c", "cosmology": "phys_rev_d", "quark": "phys_rev_d", "fluid": "phys_rev_e",
        "polymer": "phys_rev_e",
    },
}


def write_queries(bench: Bench, queries: Sequence[str]) -> Path:
    path = bench.work / "queries.txt"
    path.write_text("\n".join(queries))
    return path


def search(bench: Bench, source: Path, queries: Sequence[str], *flags: object) -> list[Result]:
    return bench.kith("search", source, "--queries", write_queries(bench, queries), *flags)["results"]


def f1(found: set[Any], truth: set[Any]) -> float:
    return 2 * len(found & truth) / (len(found) + len(truth))


def best_f1(communities: list[Result], truth: set[str], judged: set[str] | None = None) -> float:
    found = ({member["id"] for member in community["members"]} for community in communities)
    return max((f1(ids if judged is None else ids & judged, truth) for ids in found), default=0.0)


def members_by(path: Path, column: str) -> dict[str, set[str]]:
    frame = pd.read_csv(path, dtype=str, keep_default_na=False)
    return {name: set(rows["node"]) for name, rows in frame.groupby(column, sort=False)}


def single_and_mixed(bench: Bench, model: Path, topics: list[Topic], judged: set[str] | None,
                     flags: str = "") -> list[float]:
    pairs = list(zip(topics, topics[len(topics) // 2:], strict=False))
    queries = [query for query, _ in topics] + [f"{a[0]} OR {b[0]}" for a, b in pairs]
    found = [result["communities"] for result in search(bench, model, queries, "--fields", *flags.split())]
    return [mean(best_f1(top[:1], truth, judged) for top, (_, truth) in zip(found, topics, strict=False)),
            mean(best_f1(top, truth, judged)
                 for top, pair in zip(found[len(topics):], pairs, strict=True) for _, truth in pair)]


def quality(bench: Bench, model: Path, topics: list[Topic], judged: set[str]) -> Iterator[list[object]]:
    for flags in ["", "--matches-only", "--method groups", "--method core -k 2 --matches-only"]:
        yield [f"`{flags}`" if flags else "default", *single_and_mixed(bench, model, topics, judged, flags)]


def debtags() -> dict[str, set[str]]:
    """Each tag's packages in this machine's package index; none unless it is Debian."""
    packages = defaultdict(set)
    index = shutil.which("apt-cache") and subprocess.check_output(["apt-cache", "dumpavail"], text=True)
    for stanza in (index or "").replace("\n ", " ").split("\n\n"):
        if tags := re.search("^Tag: (.*)", stanza, re.MULTILINE):
            for tag in tags[1].split(", "):
                packages[tag].add(stanza.split()[1])
    return packages


def taught(bench: Bench, model: Path, topics: list[Topic], judged: set[str]) -> float:
    results = search(bench, model, [query for query, _ in topics], "--fields")
    found = ([member["id"] for top in result["communities"][:1] for member in top["members"]] for result in results)
    task = bench.work / "topics.json"
    task.write_text(json.dumps({
        "judged": list(judged), "topics": [[list(truth), ids] for (_, truth), ids in zip(topics, found, strict=True)],
    }))
    return bench.peer("taught_topics", bench.data / "debian", task)["f1"]


def further_topics(bench: Bench, model: Path, judged: set[str]) -> Iterator[list[object]]:
    sets: list[tuple[str, Path, list[Topic], set[str] | None]] = []
    if packages := debtags():
        for name, rows in pd.read_csv(ROOT / "bench" / "debtags.csv").groupby("set"):
            topics = [(query, packages[tag] & judged) for tag, query in zip(rows["tag"], rows["query"], strict=True)]
            sets.append((f"debian, {name}", model, topics, judged))
    for name, queries in CLASS_QUERIES.items():
        fitted = bench.work / f"{name}.kith"
        bench.kith("fit", bench.data / name, "-o", fitted)
        classes = members_by(next((bench.data / name).glob("labels.*")), "label")
        sets.append((f"{name}, classes", fitted, [(query, classes[label]) for query, label in queries.items()], None))
    for name, source, topics, scored in sets:
        yield [name, len(topics), *single_and_mixed(bench, source, topics, scored),
               *single_and_mixed(bench, source, topics, scored, "--matches-only"),
               taught(bench, source, topics, scored) if scored else ""]


def speed(bench: Bench, model: Path, queries: list[str]) -> Iterator[list[object]]:
    fields = search(bench, model, queries * 5, "--fields")
    for steps, flags in [("the same steps", ["--groups"]), ("without the groups, which kith still finds", [])]:
        ours: list[Result] = []
        theirs: list[Result] = []
        for _ in range(5):  # a run of kith's takes 0.1 s, which one hiccup of the machine can cover
            ours += search(bench, model, queries * 5)
            theirs += bench.peer("scipy_search", model, write_queries(bench, queries * 5), *flags)["results"]
        our_ms, their_ms = (1000 * median(result["seconds"] for result in results) for results in (ours, theirs))
        agreement = mean(f1({member["node"] for member in a["communities"][0]["members"]},
                            set(b["fields"][0]["members"])) for a, b in zip(fields * 5, theirs, strict=True))
        yield [steps, their_ms, our_ms, their_ms / our_ms, agreement]


def seconds_of(*command: object) -> float:
    """A whole process's time, without the millisecond that measuring its memory adds."""
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - started


def opening(bench: Bench, model: Path) -> Iterator[list[object]]:
    cksum = min(seconds_of("cksum", model) for _ in range(9))
    start = min(seconds_of(bench.binary, "--help") for _ in range(9))
    whole = min(seconds_of(bench.binary, "search", model, "midi") for _ in range(9))
    open_ms = bench.library("Open", f"-model={model}", "-test.benchtime=9x").metric("best-ms")
    yield [model.stat().st_size / 1e6, 1000 * cksum, open_ms, open_ms / 1000 / cksum, 1000 * start, 1000 * whole]


def teams(bench: Bench) -> Iterator[list[object]]:
    folder = bench.work / "teams"
    for size, mixing in [(200, 0.3), (40, 0.3), (40, 0.5)]:
        bench.kith("generate", "attributed", "--words", 12, "--team-size", size, "--mixing", mixing, "-o", folder)
        topics, planted = members_by(folder / "labels.csv", "label"), members_by(folder / "teams.csv", "label")
        results = search(bench, folder, list(topics), "--method", "groups", "-r", len(planted) // len(topics))
        yield [size, len(planted) // len(topics), mixing,
               mean(best_f1(result["communities"], team) for topic, result in zip(topics.values(), results, strict=True)
                    for team in planted.values() if team <= topic)]


def cores(bench: Bench) -> Iterator[list[object]]:
    data = bench.data / "com-dblp"
    theirs = bench.peer("igraph_coreness", data / "edges.csv.gz")["seconds"]
    for k in (2, 5, 10):
        ours = min(bench.kith("search", data, "--method", "core", "--rank", "min", "-r", 10, "-k", k)["seconds"]
                   for _ in range(5))
        yield [k, 1000 * theirs, 1000 * ours, theirs / ours]


def run(bench: Bench) -> None:
    model = bench.work / "debian.kith"
    bench.kith("fit", bench.data / "debian", "-o", model)
    topics = list(members_by(bench.data / "debian" / "topics.csv", "query").items())
    judged = set(pd.read_csv(bench.data / "debian" / "judged.csv")["node"])
    table("`search --fields` on debian against 15 subject tags (single: F1 of the top community; mixed: two topics "
          "joined by OR, each one's best F1 among the top five; only packages with a subject tag count)",
          ["flags", "single F1", "mixed F1"], quality(bench, model, topics, judged))
    table("The same on further topics (Debian's tags come from this machine's package index; "
          "the method's constants were chosen on all but the held-out sets; taught is logistic regression on words, "
          "neighbours and kith's answer, cross-validated on each tag's true members)",
          ["topics", "queries", "single F1", "mixed F1", "single, `--matches-only`", "mixed, `--matches-only`",
           "single, taught"],
          further_topics(bench, model, judged))
    table("The median of the 15 subject queries, five times each in each of five processes that alternate with "
          "SciPy and scikit-learn's, "
          "with igraph's Leiden for the communities and the groups inside them",
          ["the peer takes", "peer ms", "kith ms", "speed-up", "F1 between their top fields"],
          speed(bench, model, [query for query, _ in topics]))
    table("Opening the debian model with every checksum, beside whole commands (best of 9, file in the page cache)",
          ["model MB", "cksum ms", "`kith.Open` ms", "Open / cksum", "`kith --help` ms", "`kith search` ms"],
          opening(bench, model))
    table("Planted teams that `--method groups` recovers from their topic's name (10,000 nodes, 10 topics, mean F1)",
          ["team size", "teams a topic", "mixing", "F1"], teams(bench))
    table("The top 10 of `--method core --rank min` on com-dblp beside one igraph coreness call "
          "(best of 5; the index has put the leading nodes and their links in order of PageRank; "
          "each search is the first of its process)",
          ["k", "igraph ms", "kith ms", "speed-up"], cores(bench))
