"""The explorer's server: how soon large graphs open, and 32 clients at once.

KITH_LOAD_SECONDS shortens the minute of load. Memory is read from /proc, so this needs Linux.
"""

import http.client
import json
import os
import random
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from harness import Bench, table

CLIENTS = 32
SECONDS = float(os.environ.get("KITH_LOAD_SECONDS", "60"))


@dataclass(frozen=True)
class Server:
    address: str
    pid: int

    def memory_mb(self, field: str = "VmRSS") -> float:
        """What is resident now or, with VmHWM, at its peak."""
        words = Path(f"/proc/{self.pid}/status").read_text().split()
        return int(words[words.index(f"{field}:") + 1]) / 1024


@contextmanager
def serving(bench: Bench, subject: Path) -> Iterator[Server]:
    command = [str(bench.binary), "serve", str(subject), "--port", "0", "--json", "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield Server(urlsplit(json.loads(process.stdout.readline())["url"]).netloc, process.pid)
        finally:
            process.terminate()
    if process.returncode != 0:
        raise RuntimeError(f"the server ended with status {process.returncode}")


class Client:
    """One kept-alive connection that times its requests."""

    def __init__(self, server: Server) -> None:
        self.connection = http.client.HTTPConnection(server.address, timeout=60)
        self.milliseconds: list[float] = []
        self.errors = 0

    def get(self, path: str, **params: object) -> bytes:
        started, body = time.perf_counter(), b""
        try:
            self.connection.request("GET", f"/api/{path}?{urlencode(params)}")
            response = self.connection.getresponse()
            body = response.read()
            self.errors += response.status != 200
        except (OSError, http.client.HTTPException):
            self.errors += 1
            self.connection.close()
        self.milliseconds.append(1000 * (time.perf_counter() - started))
        return body

    def json(self, path: str, **params: object) -> Any:
        return json.loads(self.get(path, **params) or "{}")


def browse(server: Server, words: Sequence[str], seed: int, until: float) -> tuple[list[float], int]:
    """Ask what the page asks when someone types a word, opens a community and opens a node."""
    client, rng = Client(server), random.Random(seed)
    popularity = [1 / (place + 1) for place in range(len(words))]
    while time.time() < until:
        word = rng.choices(words, popularity)[0]
        client.get("complete", prefix=word[:3], name=word[:3])
        query = f'"{word}"'
        if communities := client.json("search", q=query).get("communities"):
            chosen = rng.choice(communities)
            client.get("search/network", q=query)
            client.get(f"search/{chosen['rank']}", q=query)
            client.get(f"search/{chosen['rank']}/network", q=query)
            client.get("node", id=rng.choice(chosen["leaders"])["id"])
    return client.milliseconds, client.errors


def load(server: Server, words: Sequence[str], seconds: float) -> list[object]:
    with ProcessPoolExecutor(CLIENTS) as pool:
        started = time.time()
        clients = [pool.submit(browse, server, words, seed, started + seconds) for seed in range(CLIENTS)]
        memory = []
        for _ in range(6):
            time.sleep(seconds / 6)
            memory.append(f"{server.memory_mb():.0f}")
        results = [client.result() for client in clients]
        elapsed = time.time() - started
    times = [milliseconds for timings, _ in results for milliseconds in timings]
    p50, p99 = statistics.median(times), statistics.quantiles(times, n=100)[98]
    errors = sum(errors for _, errors in results)
    return [len(words), round(seconds), len(times) / elapsed, p50, p99, errors, ", ".join(memory)]


def opening(bench: Bench, name: str, subject: Path) -> list[object]:
    started = time.perf_counter()
    with serving(bench, subject) as server:
        client, page = Client(server), time.perf_counter() - started
        listing = client.json("communities")
        client.get("communities/network")
        mapped = time.perf_counter() - started
        client.get("communities/1/network")
        client.get("node", id=listing["communities"][0]["leaders"][0]["id"])
        assert client.errors == 0
        return [name, page, mapped, listing["total"], *client.milliseconds[-2:], server.memory_mb()]


def run(bench: Bench) -> None:
    model = bench.work / "serve-debian.kith"
    bench.kith("fit", bench.data / "debian", "-o", model, "--preset", "paper", "--epochs", 30)
    subjects = [("debian, a model", model), ("debian", bench.data / "debian"), ("com-dblp", bench.data / "com-dblp")]
    table(
        "Explorer: from starting `kith serve` to its first answers, nothing cached",
        ["input", "page served, s", "map drawn, s", "communities", "leading community, ms", "its leader, ms", "MB"],
        (opening(bench, name, subject) for name, subject in subjects),
    )
    with serving(bench, model) as server:
        cards = Client(server).json("communities")["communities"]
        words = sorted({word for card in cards for word in card["keywords"]})
        random.Random(0).shuffle(words)
        table(
            f"Explorer: {CLIENTS} clients without pause on a debian model, on the server's own machine; each "
            "completes a word (Zipf-distributed, from the map's keywords), searches it, and opens a community and "
            "a node. The first row starts with nothing cached; the second repeats its commonest words",
            ["words", "seconds", "requests a second", "p50, ms", "p99, ms", "errors", "server's MB after each sixth"],
            (load(server, some, seconds) for some, seconds in [(words, SECONDS), (words[:10], SECONDS / 12)]),
        )
