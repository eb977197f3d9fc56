"""Search's ranking and leaders on vis: its papers by their citations, and its authors by their papers."""

import re
from collections import Counter
from collections.abc import Iterator
from math import log2
from pathlib import Path
from statistics import mean, median

import pandas as pd
import snowballstemmer

from harness import Bench, table
from suites.search import Result, search

AUTHORS = "Deduped author names"

# The topics are model-written. The constants of influence were chosen on the first set alone.
TOPICS = {
    "development": """evaluation treemap volume flow graph text uncertainty tensor isosurface topology color perception
        streamline terrain medical molecular clustering sensemaking animation compression texture geographic network
        mesh""",
    "held out": """vortex glyph provenance collaboration scatterplot hierarchy illumination segmentation wavelet
        particle ensemble diffusion document traffic weather cognitive navigation multivariate simplification sampling
        brain immersive lens classification trajectory contour shadow social seismic genome""",
}


def papers_on(papers: pd.DataFrame, topics: list[str]) -> list[pd.DataFrame]:
    """Each topic's papers, found without kith."""
    stem = snowballstemmer.stemmer("english").stemWord
    texts = papers[["Paper Title", "Abstract", "Author Keywords"]].agg(" ".join, axis=1)
    words = [set(re.findall(r"[^\W_]+", text.lower())) for text in texts]
    stems = {word: stem(word) for word in set().union(*words)}
    spellings = [{word for word, its in stems.items() if its == wanted} for wanted in map(stem, topics)]
    return [papers[[not each.isdisjoint(topic) for each in words]] for topic in spellings]


def listed(result: Result) -> list[str]:
    """The ids in the listed communities, the most influential first."""
    members = [member for community in result["communities"] for member in community["members"]]
    return [member["id"] for member in sorted(members, key=lambda member: -member["influence"])]


def ndcg(ranked: list[str], gains: Counter[str]) -> float:
    def gained(values: list[int]) -> float:
        return sum(value / log2(place + 2) for place, value in enumerate(values[:10]))
    return gained([gains[name] for name in ranked]) / gained(sorted(gains.values(), reverse=True))


def ranking(results: list[Result]) -> list[float]:
    tops = [result["communities"][0] for result in results]
    return [mean(float(top["influence"] > 0.6) for top in tops),
            mean(float(top["influence"] > 0.6 and top["size"] >= 40) for top in tops),
            median(result["covered"] for result in results)]


def rows(bench: Bench, of_papers: Path, of_authors: Path) -> Iterator[list[object]]:
    papers = pd.read_csv(bench.data / "vis" / "papers.csv.gz", dtype=str, keep_default_na=False)
    for name, text in TOPICS.items():
        topics = text.split()
        truths = papers_on(papers, topics)
        counts = [Counter(author.strip() for cell in on[AUTHORS] for author in set(cell.split(";"))) for on in truths]
        cited, people = search(bench, of_papers, topics), search(bench, of_authors, topics)
        yield [f"{name} ({len(topics)})", "papers", *ranking(cited),
               mean(float(doi in set(on["Paper DOI"])) for result, on in zip(cited, truths, strict=True)
                    for doi in listed(result)[:5]), "", ""]
        yield ["", "authors", *ranking(people), "",
               mean(ndcg(listed(result), gains) for result, gains in zip(people, counts, strict=True)),
               mean(ndcg([leader["id"] for leader in result["leaders"]], gains)
                    for result, gains in zip(people, counts, strict=True))]


def run(bench: Bench) -> None:
    vis, of_papers, of_authors = bench.data / "vis", bench.work / "vis.kith", bench.work / "vis-authors.kith"
    bench.kith("fit", vis / "edges.csv.gz", "--nodes", vis / "nodes.csv.gz", "--directed", "-o", of_papers)
    bench.kith("fit", vis / "papers.csv.gz", "--members", AUTHORS, "-o", of_authors)
    table("One-word topics on vis, with default settings (top five and NDCG@10: the members of the listed communities, "
          "by influence; an author's gain is their count of papers with the word)",
          ["topics", "nodes", "answers with a community over 60%", "and of 40 members or more", "median share listed",
           "top five that match", "NDCG@10", "NDCG@10 of `leaders`"], rows(bench, of_papers, of_authors))
