"""An edge list into a symmetric SciPy CSR matrix, as a pandas user would do it."""

import json
import sys
import time

import numpy as np
import pandas as pd
import scipy.sparse as sp


def main(path: str, engine: str) -> None:
    started = time.perf_counter()
    if engine == "pyarrow":
        table = pd.read_csv(path, engine="pyarrow", dtype_backend="pyarrow")
    else:
        table = pd.read_csv(path, dtype=str, na_filter=False)
    links = len(table)
    codes, ids = pd.factorize(pd.concat([table["source"], table["target"]], ignore_index=True))
    del table
    codes = codes.astype(np.int32)
    source, target = codes[:links], codes[links:]
    keep = source != target
    half = sp.csr_matrix((np.ones(keep.sum(), dtype=bool), (source[keep], target[keep])), shape=(len(ids), len(ids)))
    graph = half + half.T
    print(json.dumps({"nodes": len(ids), "edges": graph.nnz // 2, "seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main(*sys.argv[1:])
