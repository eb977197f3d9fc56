"""Time kith beside its peers, and print the tables of docs/benchmarks.md."""

import argparse
import importlib
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from harness import ROOT, Bench


def record(suite: str, tables: str) -> None:
    """Replace what stands between a suite's two markers in the manual."""
    start, end = f"<!-- {suite} -->\n", f"<!-- end of {suite} -->"
    for page in (ROOT / "docs").glob("*.md"):
        before, found, rest = page.read_text().partition(start)
        if found:
            page.write_text(f"{before}{start}{tables}\n{rest[rest.index(end):]}")
            return
    raise SystemExit(f"{tables}\nno page of docs has the marker {start}")


def main() -> None:
    known = sorted(path.stem for path in (ROOT / "bench" / "suites").glob("[a-z]*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(known)} (default: all)")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data", help="the folder of real graphs")
    parser.add_argument("--work", type=Path, default=ROOT / ".cache" / "bench", help="scratch space")
    parser.add_argument("--record", action="store_true", help="put the tables into the manual instead of printing them")
    args = parser.parse_args()
    if unknown := set(args.suites) - set(known):
        parser.error(f"no suite named {', '.join(sorted(unknown))}")

    bench = Bench(args.data.resolve(), args.work.resolve())
    bench.build()
    for name in args.suites or known:
        suite = importlib.import_module(f"suites.{name}")
        if args.record:
            with redirect_stdout(StringIO()) as tables:
                suite.run(bench)
            record(name, tables.getvalue())
        else:
            suite.run(bench)


if __name__ == "__main__":
    main()
