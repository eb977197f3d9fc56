"""What every benchmark suite shares: the binary, the data, timed runs and tables."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Run:
    """One finished process."""

    stdout: str
    seconds: float
    peak_mb: float

    def __getitem__(self, key: str) -> Any:
        """A value from the JSON object that the process printed."""
        return json.loads(self.stdout)[key]

    def metric(self, unit: str) -> float:
        """The figure in this unit that a Go benchmark printed."""
        words = self.stdout.split()
        return float(words[words.index(unit) - 1])


def measure(*command: object) -> Run:
    """Run a command to its end, for its output, wall time and peak resident memory."""
    # GNU time starts it: a child forked from here would inherit Python's own peak.
    with tempfile.NamedTemporaryFile("r") as peak:
        started = time.perf_counter()
        done = subprocess.run(
            ["time", "-f", "%M", "-o", peak.name, *map(str, command)],
            stdout=subprocess.PIPE, text=True, check=True, cwd=ROOT,
        )
        return Run(done.stdout, time.perf_counter() - started, int(peak.read()) / 1024)


@cache
def compiled_tests(work: Path, package: str) -> Path:
    binary = work / f"{package or 'kith'}.test"
    subprocess.run(["go", "test", "-c", "-o", binary, f"./{package}"], check=True, cwd=ROOT)
    return binary


@dataclass(frozen=True)
class Bench:
    """The setting of a benchmark run."""

    data: Path
    """The folder of real graphs."""
    work: Path
    """Scratch space, kept between runs so that generated graphs are made once."""

    @property
    def binary(self) -> Path:
        return self.work / "kith"

    def build(self) -> None:
        self.work.mkdir(parents=True, exist_ok=True)
        subprocess.run(["go", "build", "-o", self.binary, "./cmd/kith"], check=True, cwd=ROOT,
                       env={**os.environ, "CGO_ENABLED": "0"})

    def kith(self, *args: object) -> Run:
        return measure(self.binary, *args, "--json", "--quiet")

    def library(self, benchmark: str, *flags: object, package: str = "") -> Run:
        """Run a Go benchmark, by default of the root package."""
        tests = compiled_tests(self.work, package)
        return measure(tests, "-test.run=^$", f"-test.bench=^Benchmark{benchmark}$", *flags)

    def peer(self, script: str, *args: object) -> Run:
        """Run bench/peers/SCRIPT.py."""
        return measure(sys.executable, ROOT / "bench" / "peers" / f"{script}.py", *args)

    def planted(self, **options: float) -> Path:
        """The folder that peers/planted.py writes with these options, made on first use."""
        folder = self.work / "-".join(["planted", *(f"{name}{value}" for name, value in sorted(options.items()))])
        if not folder.exists():
            draft = folder.with_name(f"{folder.name}.draft")
            self.peer("planted", draft, *(f"--{name}={value}" for name, value in options.items()))
            draft.rename(folder)
        return folder


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print(f"\n{title.rstrip('.')}:\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |", flush=True)


def cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)
