"""An edge list into a symmetric SciPy CSR matrix, as a user of Polars or pandas would do it."""

import json
import sys
import time

import numpy as np
import numpy.typing as npt
import pandas as pd
import polars as pl
import scipy.sparse as sp


def numbered_ends(path: str, library: str) -> npt.NDArray[np.int32]:
    """All the sources and then all the targets."""
    if library == "polars":
        links = pl.read_csv(path, schema={"source": pl.Categorical, "target": pl.Categorical})
        return pl.concat([links["source"], links["target"]]).to_physical().to_numpy().astype(np.int32)
    table = pd.read_csv(path, engine="pyarrow", dtype_backend="pyarrow")
    return pd.factorize(pd.concat([table["source"], table["target"]], ignore_index=True))[0].astype(np.int32)


def main(path: str, library: str) -> None:
    started = time.perf_counter()
    source, target = np.split(numbered_ends(path, library), 2)
    nodes, keep = int(max(source.max(), target.max())) + 1, source != target
    half = sp.csr_matrix((np.ones(keep.sum(), dtype=bool), (source[keep], target[keep])), shape=(nodes, nodes))
    graph = half + half.T
    print(json.dumps({"nodes": nodes, "edges": graph.nnz // 2, "seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main(*sys.argv[1:])
