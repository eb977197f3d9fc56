"""What `fit --meaning` does for search, for learning from seeds and for communities without them."""

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import pandas as pd
import snowballstemmer

from harness import ROOT, Bench, table
from suites.search import debtags, search, single_and_mixed

WAYS: list[list[str]] = [["--words-only"], []]
STEMMER = snowballstemmer.stemmer("english")
GRAMMAR = {"a", "and", "at", "by", "do", "for", "from", "i", "in", "into", "is", "it", "my", "of", "on", "the", "to",
           "up", "with"}


def stems(text: str) -> set[str]:
    return set(STEMMER.stemWords(set(re.findall("[a-z]+", text.lower())) - GRAMMAR))


def topics(bench: Bench, model: Path) -> Iterator[list[object]]:
    packages, judged = debtags(), set(pd.read_csv(bench.data / "debian" / "judged.csv")["node"])
    for name, rows in pd.read_csv(ROOT / "bench" / "debtags.csv").groupby("set") if packages else []:
        chosen = [(query, packages[tag] & judged) for tag, query in zip(rows["tag"], rows["query"], strict=True)]
        scores = [single_and_mixed(bench, model, chosen, judged, " ".join(way))[0] for way in WAYS]
        times = [1000 * median(result["seconds"] for result in search(bench, model, list(rows["query"]), *way))
                 for way in WAYS]
        yield [name, len(chosen), *scores, *times]


def phrasings(bench: Bench, model: Path) -> Iterator[list[object]]:
    nodes = pd.read_csv(next((bench.data / "debian").glob("nodes.*")), dtype=str, keep_default_na=False)
    texts = {node: f"{node}: {text}" for node, text in zip(nodes["id"], nodes["description"], strict=True)}

    def fits(node: str, query: str, answers: str) -> bool:
        return bool(re.search(answers, texts[node], re.IGNORECASE)) and not stems(texts[node]) & stems(query)

    for name, rows in pd.read_csv(ROOT / "bench" / "phrasings.csv").groupby("set"):
        yield [name, len(rows), *(
            sum(any(fits(member["id"], query, answers)
                    for top in result["communities"][:1] for member in top["members"][:10])
                for result, query, answers in zip(search(bench, model, list(rows["query"]), "--fields", *way),
                                                  rows["query"], rows["answers"], strict=True))
            for way in WAYS)]


def learning(bench: Bench, name: str, model: Path) -> list[object]:
    data = bench.data / name
    return [name, bench.kith("fit", data)["accuracy"], bench.kith("fit", data, "--meaning", "-o", model)["accuracy"],
            *(bench.kith("fit", data, "--seeds", "none", *flags)["nmi"] for flags in ([], ["--meaning"]))]


def run(bench: Bench) -> None:
    model = bench.work / "meaning.kith"
    table("Fits without and with `--meaning`",
          ["graph", "accuracy from seeds", "with meaning", "NMI without seeds", "with meaning"],
          (learning(bench, name, model) for name in ("debian-apps", "debian")))
    table("Search on debian (F1 of the top field against a subject tag; the median query once loaded)",
          ["topics", "queries", "F1 by words", "with meaning", "ms by words", "with meaning"], topics(bench, model))
    table("Everyday phrasings for which one of the top field's first ten packages fits and shares no word with the "
          "query (phrasings and the patterns of fitting descriptions are model-written)",
          ["set", "phrasings", "by words", "with meaning"], phrasings(bench, model))
