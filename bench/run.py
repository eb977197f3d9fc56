"""Time kith beside its peers, and print the tables."""

import argparse
import importlib
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from harness import ROOT, Bench


def record(suite: str, tables: str) -> None:
    """Replace what stands between a suite's two markers in docs/papers.md."""
    page, start, end = ROOT / "docs" / "papers.md", f"<!-- {suite} -->\n", f"<!-- end of {suite} -->"
    before, found, rest = page.read_text().partition(start)
    if not found:
        raise SystemExit(f"{tables}\n{page.name} has no marker {start}")
    page.write_text(f"{before}{start}{tables}\n{rest[rest.index(end):]}")


def main() -> None:
    known = sorted(path.stem for path in (ROOT / "bench" / "suites").glob("[a-z]*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(known)} (default: all)")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data", help="the folder of real graphs")
    parser.add_argument("--work", type=Path, default=ROOT / ".cache" / "bench", help="scratch space")
    parser.add_argument("--record", action="store_true", help="put a paper suite's tables into docs/papers.md")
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
