"""Every kind of network from a generated Web of Science export, at two sizes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from harness import Bench, table

NETWORKS = ("authors", "citations", "coupling", "cocitation", "keywords", "institutions", "countries")
COUNTRIES = ("USA", "Peoples R China", "England", "Germany", "Japan", "France", "Brazil", "India", "Kenya", "Spain")


def word(n: int) -> str:
    syllables = ""
    for _ in range(4):
        n, digit = divmod(n, 60)
        syllables += "bdfgklmnprst"[digit // 5] + "aeiou"[digit % 5]
    return syllables


def export(bench: Bench, records: int) -> Path:
    """Each record has 4 authors, 5 keywords, 120 words and 30 references, a fifth of them to other records."""
    path = bench.work / f"savedrecs-{records}.txt"
    if path.exists():
        return path
    rng = np.random.default_rng(records)
    words = [word(n) for n in range(50_000)]

    def skewed(count: int, below: int) -> list[int]:
        return [int(n) for n in below * rng.random(count) ** 4]

    def reference(n: int) -> str:
        doi = f", DOI 10.5555/work.{n}" if n % 3 else ""
        return f"{words[n % 50_000].title()} A, {1990 + n % 35}, J GEN STUD, V{n // 50_000 + 1}, P{n % 997 + 1}{doi}"

    draft = path.with_suffix(".draft")
    with draft.open("w") as out:
        out.write("PT\tAU\tTI\tDE\tAB\tC1\tCR\tTC\tPY\tVL\tBP\tDI\n")
        for n in range(records):
            cited = skewed(6, records) + [records + m for m in skewed(24, 20 * records)]
            others = [f"{word(m).title()}, B" for m in skewed(3, 2 * records)]
            out.write("\t".join([
                "J",
                "; ".join([f"{words[n % 50_000].title()}, A", *others]),
                " ".join(words[m] for m in skewed(10, 50_000)),
                "; ".join(word(m) for m in skewed(5, records)),
                " ".join(words[m] for m in skewed(110, 50_000)),
                "; ".join(f"Univ {words[m].title()}, Dept Phys, Town, {COUNTRIES[m % 10]}" for m in skewed(2, 20_000)),
                "; ".join(map(reference, cited)),
                str(n % 50), str(1990 + n % 35), str(n // 50_000 + 1), str(n % 997 + 1), f"10.5555/work.{n}",
            ]) + "\n")
    return draft.rename(path)


def rows(bench: Bench) -> Iterator[Sequence[object]]:
    for network in NETWORKS:
        small, large = (bench.kith("info", export(bench, n), "--network", network) for n in (125_000, 500_000))
        yield network, large["nodes"], large["edges"], large.seconds, large.seconds / small.seconds, large.peak_mb


def run(bench: Bench) -> None:
    table("`kith info --network` on 500,000 generated Web of Science records, each with an abstract and 30 references",
          ["network", "nodes", "links", "seconds", "times as long as 125,000", "peak MB"], rows(bench))
