"""The paper's link label propagation on an explicit line graph in SciPy. Prints JSON; -o writes the links' labels."""

import argparse
import json
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

ALPHA = 0.5


def indicator(rows: Any, columns: Any, height: int, width: int) -> Any:
    return sp.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), (height, width))


def transitions(ends: Any, nodes: int) -> Any:
    """Jaccard weights between links that share a node, with rows that sum to 1. Link e has ends e and e + links."""
    links = len(ends) // 2
    far = np.roll(ends, links)
    around = indicator(ends, far, nodes, nodes) + sp.identity(nodes, np.float32, "csr")
    sizes = around.getnnz(1).astype(np.float32)
    overlaps = around @ around
    overlaps.sort_indices()
    incidence = indicator(np.arange(2 * links), ends, 2 * links, nodes)
    first, second = sp.triu(incidence @ incidence.T, 1).nonzero()
    i, j = far[first], far[second]
    both = np.ravel(overlaps[i, j])
    upper = sp.csr_matrix((both / (sizes[i] + sizes[j] - both), (first % links, second % links)), (links, links))
    weights = upper + upper.T
    return sp.diags(1 / np.ravel(weights.sum(1)).clip(1e-30)) @ weights


def propagate(matrix: Any, start: Any) -> Any:
    current = start
    for _ in range(200):
        previous, current = current, ALPHA * (matrix @ current) + (1 - ALPHA) * start
        settled = np.abs(current - previous).sum() < 1e-3 * current.sum()
        if settled and np.array_equal(current.any(1), previous.any(1)):
            break
    return current


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edges", type=Path)
    parser.add_argument("seeds", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()
    edges, seeds = (pd.read_csv(path, dtype=str, keep_default_na=False) for path in (args.edges, args.seeds))
    ends, ids = pd.factorize(pd.concat([edges.source, edges.target]))
    seeds = seeds[seeds.node.isin(ids)]
    labels, names = pd.factorize(seeds.label)

    started = time.perf_counter()
    touches = indicator(np.arange(len(ends)) % len(edges), ends, len(edges), len(ids))
    known = indicator(ids.get_indexer(seeds.node), labels, len(ids), len(names))
    result = propagate(transitions(ends, len(ids)), (touches @ known).toarray())
    seconds = time.perf_counter() - started

    edges["community"] = np.where(result.any(1), names[result.argmax(1)], "")
    edges.to_csv(args.output, index=False)
    print(json.dumps({"seconds": seconds}))


if __name__ == "__main__":
    main()
