"""Write a data folder of planted groups with power-law degrees and noisy feature vectors.

By default it is as large as ogbn-arxiv. Groups take the classes in turn, and ids are shuffled so that
their order says nothing about either.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

DEFAULTS = {"nodes": 170_000, "edges": 1_200_000, "classes": 40, "features": 128, "group": 200,
            "mixing": 0.3, "labelled": 0.5, "seed": 1}
DEGREE_EXPONENT = 1.6
SIGNAL = 0.2
"""The spread of the classes' centres, against noise of spread 1."""


def draw_links(args: argparse.Namespace, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Both ends are drawn by a node's appeal: the second from the first's group, unless the link mixes."""
    appeal = (1 + rng.pareto(DEGREE_EXPONENT, args.nodes)).clip(max=args.nodes**0.5)
    before = np.insert(appeal.cumsum(), 0, 0)

    def draw(first: np.ndarray | int, end: np.ndarray | int) -> np.ndarray:
        return before.searchsorted(before[first] + rng.random(args.edges) * (before[end] - before[first])) - 1

    sources = draw(0, args.nodes)
    mixes = rng.random(args.edges) <= args.mixing
    start = sources - sources % args.group
    end = (start + args.group).clip(max=args.nodes)
    return sources, draw(np.where(mixes, 0, start), np.where(mixes, args.nodes, end))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for name, default in DEFAULTS.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    args.folder.mkdir(parents=True, exist_ok=True)

    def write(stem: str, **columns: np.ndarray) -> None:
        pd.DataFrame(columns).to_csv(args.folder / f"{stem}.csv", index=False)

    ends = draw_links(args, rng)
    shuffled = rng.permutation(args.nodes)
    low, high = np.sort(shuffled[np.stack(ends)], axis=0)
    source, target = np.divmod(np.unique((low * args.nodes + high)[low != high]), args.nodes)
    write("edges", source=source, target=target)

    ids, classes = np.arange(args.nodes), shuffled.argsort() // args.group % args.classes
    names, known = np.char.add("c", classes.astype(str)), rng.random(args.nodes) < args.labelled
    write("nodes", id=ids)
    write("labels", node=ids, label=names)
    write("train", node=ids[known], label=names[known])

    centres = SIGNAL * rng.standard_normal((args.classes, args.features), dtype="float32")
    features = rng.standard_normal((args.nodes, args.features), dtype="float32")
    features += centres[classes]
    np.save(args.folder / "features.npy", features)


if __name__ == "__main__":
    main()
