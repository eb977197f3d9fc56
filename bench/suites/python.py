"""The Python package beside the command line: a query on debian, and a fit of 10 million links from a frame."""

import csv
import os
import subprocess
import sys

from harness import ROOT, Bench, table


def install(bench: Bench) -> None:
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--force-reinstall", "./python"]
    subprocess.run(command, check=True, cwd=ROOT, env={**os.environ, "KITH_BINARY": str(bench.binary)})


def run(bench: Bench) -> None:
    install(bench)
    model = bench.work / "python.kith"
    bench.kith("fit", bench.data / "debian", "-o", model)
    with (bench.data / "debian" / "topics.csv").open() as topics:
        queries = sorted({row["query"] for row in csv.DictReader(topics)})
    search = bench.peer("from_python", "search", model, *queries)
    table("A query on debian, from Python to a data frame", ["Queries", "Median, ms"],
          [(len(queries), 1000 * search["seconds"])])

    folder = bench.work / "python-links"
    if not (folder / "edges.csv").exists():
        bench.kith("generate", "lfr", "--nodes", 500_000, "--degree", 40, "-o", folder)
    command = bench.kith("fit", folder / "edges.csv", "-o", model)
    frame = bench.peer("from_python", "fit", folder / "edges.csv")
    links = bench.kith("info", folder / "edges.csv")["edges"]
    table("A fit without seeds", ["Links", "From CSV, s", "From a frame, s", "Ratio"],
          [(links, command.seconds, frame["seconds"], frame["seconds"] / command.seconds)])
