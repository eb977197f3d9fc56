"""Data folders that are heavy in one way each, to try --memory on. All have n nodes with string ids."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv, parquet

from shapes import Nodes, Shape, planted

WIDTH = 128


def names(prefix: str, numbers: Nodes) -> pa.Array:
    return pc.binary_join_element_wise(prefix, pa.array(numbers).cast(pa.string()), "")


def save(path: Path, columns: dict[str, object]) -> None:
    csv.write_csv(pa.table(columns), path, csv.WriteOptions(quoting_style="none"))


def graph(folder: Path, n: int, degree: int = 10, classes: int = 4, weighted: bool = False) -> Nodes:
    """Write links, labels and 5% of them as seeds, and give each node's class."""
    _, source, target = planted(n, degree)
    links = {"source": names("user", source), "target": names("user", target)}
    if weighted:
        links["weight"] = np.random.default_rng(1).integers(1, 9, len(source))
    save(folder / "edges.csv", links)
    nodes = np.arange(n)
    labels = nodes * classes // n
    save(folder / "labels.csv", {"node": names("user", nodes), "label": labels})
    save(folder / "train.csv", {"node": names("user", nodes[::20]), "label": labels[::20]})
    return labels


def draws(labels: Nodes, each: int) -> Nodes:
    """Zipf's law over 200,000 words, of which one in ten tells the class."""
    ranks = (200_000 ** np.random.default_rng(2).random((len(labels), each))).astype(np.int64)
    return np.where(ranks % 10 == 0, ranks + labels[:, None], ranks).ravel()


def vectors(labels: Nodes) -> NDArray[np.float32]:
    rng = np.random.default_rng(3)
    centres = rng.standard_normal((labels.max() + 1, WIDTH), np.float32)
    return np.round(rng.standard_normal((len(labels), WIDTH), np.float32) + 0.2 * centres[labels], 3)


def wide(labels: Nodes) -> dict[str, object]:
    return {"node": names("user", np.arange(len(labels)))} | {f"x{c}": x for c, x in enumerate(vectors(labels).T)}


def text(folder: Path, n: int) -> None:
    each = 80
    words = pa.ListArray.from_arrays(np.arange(n + 1) * each, names("word", draws(graph(folder, n), each)))
    save(folder / "nodes.csv", {"id": names("user", np.arange(n)), "about": pc.binary_join(words, " ")})


def sparse(folder: Path, n: int) -> None:
    each = 50
    features = names("f", draws(graph(folder, n), each))
    save(folder / "features.csv", {"node": names("user", np.repeat(np.arange(n), each)), "feature": features})


def features_csv(folder: Path, n: int) -> None:
    save(folder / "features.csv", wide(graph(folder, n)))


def features_parquet(folder: Path, n: int) -> None:
    parquet.write_table(pa.table(wide(graph(folder, n))), folder / "features.parquet")


def number_columns(folder: Path, n: int) -> None:
    save(folder / "nodes.csv", wide(graph(folder, n)))


def many_classes_npz(folder: Path, n: int) -> None:
    np.savez(folder / "features.npz", x=vectors(graph(folder, n, classes=500)))
    save(folder / "nodes.csv", {"id": names("user", np.arange(n))})


def weighted_links_alone(folder: Path, n: int) -> None:
    graph(folder, n, degree=60, weighted=True)


BULKY: list[Shape] = [
    text, sparse, features_csv, features_parquet, number_columns, many_classes_npz, weighted_links_alone,
]
