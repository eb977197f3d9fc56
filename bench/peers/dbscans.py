"""Time the peers' DBSCAN on POINTS.npy, and compare a CSV that kith wrote with scikit-learn's result."""

import argparse
import json
import time
import timeit

import dbscan
import numpy as np
import pandas as pd
from sklearn.cluster import DBSCAN

MOST_GRID_COLUMNS = 20  # that the package dbscan takes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("points")
    parser.add_argument("found")
    parser.add_argument("radius", type=float)
    parser.add_argument("k", type=int)
    args = parser.parse_args()

    points = np.load(args.points)
    started = time.perf_counter()
    fitted = DBSCAN(eps=args.radius, min_samples=args.k, n_jobs=-1).fit(points)
    seconds = {"scikit-learn": time.perf_counter() - started}
    if points.shape[1] <= MOST_GRID_COLUMNS:
        doubles = points.astype(np.float64)
        seconds["dbscan"] = min(timeit.repeat(lambda: dbscan.DBSCAN(doubles, args.radius, args.k), number=1, repeat=3))

    found = pd.read_csv(args.found)
    labels, cores = found["community"].fillna(-1).to_numpy(), fitted.core_sample_indices_
    # A border point in reach of two clusters may go to either.
    same = (np.array_equal(np.flatnonzero(found["core"]), cores)
            and np.array_equal(labels[cores], fitted.labels_[cores])
            and np.array_equal(labels < 0, fitted.labels_ < 0))
    print(json.dumps({"seconds": seconds, "same": bool(same)}))


if __name__ == "__main__":
    main()
