"""Every command, the library, HTTP and Python on inputs of extreme shapes, at two sizes; and how soon Ctrl-C works.

Memory of the server is read from /proc, so this needs Linux.
"""

import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import Bench, Run, table
from shapes import SHAPES, chain, dense, folder_of, huge_cell, no_links, wide_sparse
from suites.python import install
from suites.serve import Client, serving

SMALL, LARGE = 10_000, 50_000

# In order: later ones read what earlier ones wrote.
COMMANDS = {
    "info": "info DATA",
    "fit": "fit DATA -o DATA.kith",
    "fit, no seeds": "fit DATA --seeds none --time year -o DATA.unseeded.kith",
    "tune": "tune DATA --lr 0.01,0.05 --epochs 5",
    "predict": "predict DATA.kith DATA -o DATA.out.csv",
    "export": "export DATA.kith -o DATA.out.csv",
    "export, probabilities": "export DATA.kith --probabilities -o DATA.out.csv",
    "communities": "communities DATA.unseeded.kith -o DATA.out.csv",
    "trends": "trends DATA.unseeded.kith amber",
    "search, fields and years": "search DATA.unseeded.kith amber year:>2010 --fields",
    "search": "search DATA.kith amber",
    "search, no query": "search DATA.kith",
    "search, groups": "search DATA.kith amber --method groups",
    "search, cores": "search DATA.kith --method core --rank min -k 2",
    "dbscan": "dbscan DATA.kith -o DATA.out.csv",
    "overlap": "overlap DATA -o DATA.found.csv",
    "overlap, no seeds": "overlap DATA --seeds none -o DATA.out.csv",
    "partition": "partition DATA -k 16 -o DATA.out.csv",
    "eval": "eval DATA.found.csv DATA/labels.csv --graph DATA --keep-seeds",
    "plot network": "plot network DATA DATA.found.csv -o DATA.png",
    "plot embedding": "plot embedding DATA.kith -o DATA.png",
    "report": "report DATA.kith amber -o DATA.html",
}
REFUSED = {(name, no_links) for name in ("fit, no seeds", "communities", "trends", "search, fields and years",
                                         "library: Read, Fit", "Python: fit, communities, search")}

Way = Callable[[Bench, Path], Run]


def arguments(command: str, folder: Path) -> list[str]:
    return [word.replace("DATA", str(folder)) for word in command.split()]


def through_cli(command: str) -> Way:
    return lambda bench, folder: bench.kith(*arguments(command, folder))


def through_library(benchmark: str) -> Way:
    return lambda bench, folder: bench.library(
        benchmark, f"-data={folder}", f"-model={folder}.kith", "-test.benchtime=1x")


def through_http(suffix: str, **query: str) -> Way:
    """Start the server, and ask what the page does for the map, a search and a node."""
    def visit(bench: Bench, folder: Path) -> Run:
        started = time.perf_counter()
        with serving(bench, Path(f"{folder}{suffix}")) as server:
            client = Client(server)
            for listing, params in [("communities", {}), ("search", query)]:
                if client.json(listing, **params).get("total"):
                    for part in ("network", "outline", "1", "1/network", "members.csv"):
                        client.get(f"{listing}/{part}", **params)
            client.get("node", id=0)
            client.get("complete", prefix="b")
            if client.errors:
                raise RuntimeError(f"{client.errors} requests failed on {folder}{suffix}")
            return Run("", time.perf_counter() - started, server.memory_mb("VmHWM"))
    return visit


WAYS = {name: through_cli(command) for name, command in COMMANDS.items()} | {
    "library: Open, Search": through_library("Search"),
    "library: Read, Fit": through_library("Fit"),
    "Python: fit, communities, search": lambda bench, folder: bench.peer("from_python", "tour", folder, "amber"),
    "library: Read, Overlap": through_library("Overlap"),
    "HTTP: a model": through_http(".kith", q="amber"),
    "HTTP: data": through_http("", q="amber", method="groups"),
}


def times(bench: Bench) -> Iterator[list[object]]:
    bench.library("Open", "-test.benchtime=1x")  # compiles
    install(bench)
    for name, way in WAYS.items():
        row: list[object] = [name]
        for shape in SHAPES:
            if (name, shape) in REFUSED:
                row.append("refused")
                continue
            small, large = (way(bench, folder_of(bench.work, shape, n)) for n in (SMALL, LARGE))
            row.append(f"{large.seconds:.2f} / {large.peak_mb:.0f} / {large.seconds / small.seconds:.1f}")
        yield row


def interrupt(bench: Bench, words: list[str], after: float) -> float:
    """The seconds from Ctrl-C to the end, or 0 if the command ended first."""
    with subprocess.Popen([bench.binary, *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            process.wait(after)
        except subprocess.TimeoutExpired:
            sent = time.perf_counter()
            process.send_signal(signal.SIGINT)
            process.wait()
            return time.perf_counter() - sent
    return 0.0


def interruptions(bench: Bench) -> Iterator[list[object]]:
    for name, shape in [("info", huge_cell), ("fit", wide_sparse), ("fit, no seeds", dense), ("tune", wide_sparse),
                        ("overlap", dense), ("partition", chain), ("plot network", dense)]:
        folder = folder_of(bench.work, shape, 4 * LARGE)
        words = arguments(COMMANDS[name].replace(" DATA.found.csv -o", " -o"), folder)
        yield [name, shape.__name__.replace("_", " "), max(interrupt(bench, words, after) for after in (0.05, 0.3, 1))]


def run(bench: Bench) -> None:
    table(f"Whole processes on the shapes of bench/shapes.py at n = {LARGE:,}: seconds / peak MB / "
          f"seconds as a multiple of those at n = {SMALL:,}, where {LARGE // SMALL} is linear",
          ["", *(shape.__name__.replace("_", " ") for shape in SHAPES)], times(bench))
    table(f"From Ctrl-C to the end of the process at n = {4 * LARGE:,} (the worst of three moments early on)",
          ["command", "shape", "seconds"], interruptions(bench))
