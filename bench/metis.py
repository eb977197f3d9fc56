"""Run gpmetis on the graph of a data folder."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse

from harness import Bench, measure


@dataclass(frozen=True)
class Split:
    cut: int
    seconds: float
    """Without reading."""
    peak_mb: float


def gpmetis(graph: Path, parts: int, seed: int = 0) -> Split:
    done = measure("gpmetis", f"-seed={seed}", "-nooutput", graph, parts)
    found = re.search(r"Edgecut: (\d+).*Partitioning:\s+([\d.]+)", done.stdout, re.DOTALL)
    if not found:
        raise RuntimeError(done.stdout)
    return Split(int(found[1]), float(found[2]), done.peak_mb)


def metis_file(bench: Bench, folder: Path) -> Path:
    """The folder's links, unweighted, in METIS's format, which kith reads too. It is made on first use."""
    path = bench.work / f"{folder.name}.graph"
    if path.exists():
        return path
    links = pd.read_csv(next(folder.glob("edges.*")), usecols=[0, 1], na_filter=False).to_numpy().ravel()
    listed = [pd.read_csv(f, usecols=[0], na_filter=False).to_numpy().ravel() for f in folder.glob("nodes.*")]
    numbers, ids = pd.factorize(np.concatenate([*listed, links]))
    ends = numbers[-len(links):].astype(np.int32).reshape(-1, 2)
    ends = ends[ends[:, 0] != ends[:, 1]]
    graph = scipy.sparse.csr_matrix((np.ones(len(ends), bool), ends.T), shape=(len(ids), len(ids)))
    graph = graph + graph.T
    partial = path.with_suffix(".partial")
    with partial.open("w") as out:
        print(len(ids), graph.nnz // 2, file=out)
        for row in np.split(graph.indices + 1, graph.indptr[1:-1]):
            out.write(" ".join(map(str, row.tolist())) + "\n")
    return partial.rename(path)
