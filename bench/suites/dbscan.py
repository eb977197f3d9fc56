"""DBSCAN beside scikit-learn's and, in few dimensions, Wang, Gu and Shun's."""

from collections.abc import Iterator

import numpy as np
from sklearn.datasets import make_blobs

from harness import Bench, table

K = 5


def rows(bench: Bench) -> Iterator[list[object]]:
    rng = np.random.default_rng(0)
    uniform = rng.random((500_000, 3))
    cases = [
        ("uniform", uniform, 0.015),
        ("uniform", uniform, 0.05),
        ("50 blobs", make_blobs(500_000, 3, centers=50, center_box=(-50, 50), random_state=0)[0], 0.3),
        ("50 blobs", make_blobs(50_000, 32, centers=50, random_state=0)[0], 6.0),
        ("structureless", rng.standard_normal((50_000, 32)), 4.8),
        ("50 blobs", make_blobs(50_000, 128, centers=50, random_state=0)[0], 14.0),
        ("structureless", rng.standard_normal((50_000, 128)), 12.2),
    ]
    path, found = bench.work / "points.npy", bench.work / "dbscan.csv"
    for name, points, radius in cases:
        np.save(path, points.astype(np.float32))
        ours = min((bench.kith("dbscan", path, "--radius", radius, "-k", K, "-o", found) for _ in range(3)),
                   key=lambda run: run["seconds"])
        theirs = bench.peer("dbscans", path, found, radius, K)
        best, seconds = min(theirs["seconds"].items(), key=lambda timed: timed[1])
        yield [name, "{:,} x {}".format(*points.shape), radius, ours["communities"], ours["outliers"],
               best, seconds, ours["seconds"], seconds / ours["seconds"], "yes" if theirs["same"] else "NO"]


def run(bench: Bench) -> None:
    table(
        f"DBSCAN beside the faster peer (float32 points, k = {K}, all cores, seconds without reading; "
        "the best of 3 runs, or 1 of scikit-learn)",
        ["points", "shape", "radius", "clusters", "outliers", "peer", "peer s", "kith s", "speed-up",
         "scikit-learn's core points, clusters and outliers"],
        rows(bench),
    )
