"""Data folders of extreme shapes. The size of each is in proportion to n."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Nodes: TypeAlias = NDArray[np.int64]
Shape = Callable[[Path, int], None]

TOPICS = np.array(["amber", "basalt", "cobalt", "dolomite"])
WORDS = np.array([a + b + c + "x" for a in "bcdfgklmnprtvz" for b in ("ano", "eli", "iru", "ota") for c in "aeiou"])


def topic_of(nodes: Nodes, count: int) -> Nodes:
    return nodes * len(TOPICS) // count


def write(folder: Path, count: int, source: Nodes, target: Nodes, first_cell: str = "") -> None:
    """Write count nodes in four topics, with a text that names the topic one time in three, a year, and 40 seeds."""
    rng, nodes = np.random.default_rng(1), np.arange(count)
    topics = topic_of(nodes, count)
    frame = pd.DataFrame({"id": nodes})
    words = WORDS[(rng.integers(0, len(WORDS) // 2, (count, 4)) + topics[:, None] * len(WORDS) // 6) % len(WORDS)]
    cells = [" ".join(row) for row in np.column_stack([np.where(nodes % 3, "the", TOPICS[topics]), words]).tolist()]
    frame["about"] = [cells[0] + first_cell, *cells[1:]]
    frame["year"] = 1995 + nodes % 30
    frame.to_csv(folder / "nodes.csv", index=False)
    pd.DataFrame({"source": source, "target": target}).to_csv(folder / "edges.csv", index=False)
    labels = pd.DataFrame({"node": nodes, "label": TOPICS[topics]})
    labels.to_csv(folder / "labels.csv", index=False)
    labels.groupby("label").sample(10, random_state=1).to_csv(folder / "train.csv", index=False)


def planted(count: int, degree: int) -> tuple[int, Nodes, Nodes]:
    """Random links, most of them within a topic."""
    rng, block = np.random.default_rng(2), count // len(TOPICS)
    source = np.repeat(np.arange(count), degree // 2)
    near = source // block * block + rng.integers(0, block, len(source))
    return count, source, np.where(rng.random(len(source)) < 0.7, near, rng.integers(0, count, len(source))) % count


def star(folder: Path, n: int) -> None:
    write(folder, n, np.zeros(n - 1, np.int64), np.arange(1, n))


def chain(folder: Path, n: int) -> None:
    write(folder, n, np.arange(n - 1), np.arange(1, n))


def triangles(folder: Path, n: int) -> None:
    nodes = np.arange(n // 3 * 3)
    write(folder, n, nodes, nodes // 3 * 3 + (nodes + 1) % 3)


def dense(folder: Path, n: int) -> None:
    count = int(5 * n**0.5)
    source, target = np.triu_indices(count, 1)
    chance = np.where(topic_of(source, count) == topic_of(target, count), 0.9, 0.4)
    kept = np.random.default_rng(3).random(len(source)) < chance
    write(folder, count, source[kept], target[kept])


def wide_sparse(folder: Path, n: int) -> None:
    count, rng = 2000, np.random.default_rng(4)
    write(folder, *planted(count, 8))
    nodes = rng.integers(0, count, 10 * n)
    features = rng.integers(0, 2 * n, len(nodes)) + n * topic_of(nodes, count)
    pd.DataFrame({"node": nodes, "feature": np.char.add("f", features.astype(str)), "value": 1}).to_csv(
        folder / "features.csv", index=False)


def wide_dense(folder: Path, n: int) -> None:
    count, rng = 1000, np.random.default_rng(5)
    write(folder, *planted(count, 8))
    centres = rng.standard_normal((len(TOPICS), n // 10), np.float32)[topic_of(np.arange(count), count)]
    np.save(folder / "features.npy", rng.standard_normal(centres.shape, np.float32) + 0.1 * centres)


def huge_cell(folder: Path, n: int) -> None:
    rng = np.random.default_rng(6)
    words = np.char.add(rng.choice(WORDS, 10 * n), rng.choice(WORDS[:n // 400], 10 * n))
    write(folder, *planted(1000, 8), first_cell=" " + " ".join(words))


def no_links(folder: Path, n: int) -> None:
    write(folder, n, np.arange(0), np.arange(0))


SHAPES: list[Shape] = [star, chain, triangles, dense, wide_sparse, wide_dense, huge_cell, no_links]


def folder_of(work: Path, shape: Shape, n: int) -> Path:
    """The shape's folder, made on first use."""
    folder = work / f"{shape.__name__}-{n}"
    if not folder.exists():
        draft = folder.with_name(f"{folder.name}.draft")
        draft.mkdir(exist_ok=True)
        shape(draft, n)
        draft.rename(folder)
    return folder
