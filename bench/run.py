"""Time kith beside its peers, and print the tables of docs/benchmarks.md."""

import argparse
import importlib
from pathlib import Path

from harness import ROOT, Bench


def main() -> None:
    known = sorted(path.stem for path in (ROOT / "bench" / "suites").glob("[a-z]*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(known)} (default: all)")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data", help="the folder of real graphs")
    parser.add_argument("--work", type=Path, default=ROOT / ".cache" / "bench", help="scratch space")
    args = parser.parse_args()
    if unknown := set(args.suites) - set(known):
        parser.error(f"no suite named {', '.join(sorted(unknown))}")

    bench = Bench(args.data.resolve(), args.work.resolve())
    bench.build()
    for name in args.suites or known:
        importlib.import_module(f"suites.{name}").run(bench)


if __name__ == "__main__":
    main()
