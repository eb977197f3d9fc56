"""DBSCAN beside scikit-learn's."""

from collections.abc import Iterator

import numpy as np
from sklearn.datasets import make_blobs

from harness import Bench, table

K = 5


def rows(bench: Bench) -> Iterator[list[object]]:
    rng = np.random.default_rng(0)
    noise = rng.standard_normal((50_000, 128))
    cases = [
        ("50 blobs", make_blobs(50_000, 128, centers=50, random_state=0)[0], 14.0),
        ("structureless", noise, 10.0),
        ("structureless", noise, 12.2),
        ("uniform", rng.random((500_000, 3)), 0.015),
    ]
    path, found = bench.work / "points.npy", bench.work / "dbscan.csv"
    for name, points, radius in cases:
        np.save(path, points.astype(np.float32))
        ours = bench.kith("dbscan", path, "--radius", radius, "-k", K, "-o", found)
        theirs = bench.peer("sklearn_dbscan", path, found, radius, K)
        yield [name, "{:,} x {}".format(*points.shape), radius, ours["communities"], ours["outliers"],
               theirs["seconds"], ours["seconds"], theirs["seconds"] / ours["seconds"],
               theirs.peak_mb, ours.peak_mb, "yes" if theirs["same"] else "NO"]


def run(bench: Bench) -> None:
    table(
        f"DBSCAN beside scikit-learn (float32 points, k = {K}, all cores, one run, seconds without reading)",
        ["points", "shape", "radius", "clusters", "outliers", "scikit-learn s", "kith s", "speed-up",
         "scikit-learn MB", "kith MB", "same core points, clusters and outliers"],
        rows(bench),
    )
