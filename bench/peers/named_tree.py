"""From a data folder to a named tree of communities with Polars, NetworKit and scikit-learn.

The steps are those of `kith fit` without seeds: points from the attributes, smoothed over the links; their nearest
neighbours as further links; a consensus of resampled runs at each level; and names from phrases. With --links-only
it takes the shortest way instead: one run at each level, on the links alone. Its time leaves out the imports.
"""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

import networkit as nk
import numpy as np
import numpy.typing as npt
import polars as pl
import scipy.linalg
import scipy.sparse as sp
from sklearn.cluster import MiniBatchKMeans
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

Labels: TypeAlias = npt.NDArray[np.int64]
Points: TypeAlias = npt.NDArray[np.float32]

LEVELS, SMALLEST_DIVIDED = 2, 50
CELL = 2000
"""Nearest neighbours are sought within cells of about so many points, since an exact search is quadratic."""


def read(folder: Path) -> tuple[sp.csr_matrix, sp.csr_matrix, list[str]]:
    """The links, and each node's counts of words and phrases or of named features, with their names."""
    def table(stem: str) -> pl.DataFrame | None:
        return next((pl.read_csv(path, infer_schema=False) for path in folder.glob(f"{stem}.csv*")), None)

    nodes, edges, features = table("nodes"), table("edges"), table("features")
    assert nodes is not None and edges is not None
    ids, n = pl.Enum(nodes["id"]), len(nodes)
    source, target = (edges[end].cast(ids).to_physical().to_numpy() for end in ("source", "target"))
    links = sp.csr_matrix((np.ones(len(edges), dtype=np.float32), (source, target)), shape=(n, n))
    if features is not None:
        names = features["feature"].unique().sort()
        cells = features["node"].cast(ids).to_physical(), features["feature"].cast(pl.Enum(names)).to_physical()
        counts = sp.csr_matrix((features["value"].cast(pl.Float32), cells), shape=(n, len(names)))
        return links + links.T, counts, names.to_list()
    text = nodes.select(pl.concat_str(pl.exclude("id"), separator=". ", ignore_nulls=True)).to_series()
    phrases = CountVectorizer(stop_words="english", ngram_range=(1, 2), min_df=2, dtype=np.float32)
    return links + links.T, phrases.fit_transform(text.to_list()), list(phrases.get_feature_names_out())


def points(links: sp.csr_matrix, counts: sp.csr_matrix) -> Points:
    """The directions of the attributes on which linked nodes agree, diffused."""
    left, sizes, _ = randomized_svd(TfidfTransformer().fit_transform(counts), 128, n_iter=2, random_state=0)
    z, walk = normalize(left * sizes), normalize(links, norm="l1")
    z -= z.mean(axis=0)
    agreement, spread = z.T @ (walk @ z), z.T @ z
    values, vectors = scipy.linalg.eigh(agreement + agreement.T, spread + np.eye(128) * spread.trace() / 128)
    own = smooth = normalize(z @ (vectors[:, -32:] * values[-32:])).astype(np.float32)
    for _ in range(10):
        smooth = 0.9 * (walk @ smooth) + 0.1 * own
    return normalize(smooth - smooth.mean(axis=0)) + own / 2


def nearest(x: Points, neighbours: int) -> sp.csr_matrix:
    cells = MiniBatchKMeans(len(x) // CELL + 1, n_init=1, random_state=0).fit_predict(x)
    sources, targets = [], []
    for cell in np.unique(cells):
        members = np.flatnonzero(cells == cell)
        if len(members) > neighbours:
            search = NearestNeighbors(n_neighbors=neighbours, algorithm="brute").fit(x[members])
            sources.append(members.repeat(neighbours))
            targets.append(members[search.kneighbors(return_distance=False)].ravel())
    ends = np.concatenate(sources), np.concatenate(targets)
    alike = sp.csr_matrix((np.ones(len(ends[0]), dtype=np.float32), ends), shape=(len(x), len(x)))
    return alike + alike.T


def divide(links: sp.csr_matrix, resamples: int, rng: np.random.Generator) -> Labels:
    half = sp.triu(links, 1).tocoo()
    ends = half.row.astype(np.uint64), half.col.astype(np.uint64)

    def run(weights: npt.NDArray[np.float64]) -> Labels:
        graph = nk.GraphFromCoo((weights.astype(np.float64), ends), n=links.shape[0], weighted=True)
        return np.array(nk.community.PLM(graph).run().getPartition().getVector(), dtype=np.int64)

    together = np.zeros(half.nnz)
    for _ in range(resamples):
        labels = run(half.data * rng.exponential(size=half.nnz))
        together += (labels[half.row] == labels[half.col]) / resamples
    return run(half.data * (0.05 + together))


def tree(links: sp.csr_matrix, members: Labels, levels: int, resamples: int) -> Iterator[Labels]:
    labels = divide(links, resamples, np.random.default_rng(0))
    order = np.argsort(labels, kind="stable")
    for part in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1):
        if len(part) > 1:
            yield members[part]
        if levels > 1 and len(part) >= SMALLEST_DIVIDED:
            yield from tree(links[part][:, part], members[part], levels - 1, resamples and max(resamples // 2, 4))


def names(communities: list[Labels], counts: sp.csr_matrix, words: list[str]) -> list[str]:
    """The three phrases that add most to each community's divergence from the graph."""
    has = (counts > 0).astype(np.float32)
    offsets = np.cumsum([0, *map(len, communities)])
    rows = np.ones(offsets[-1]), np.concatenate(communities), offsets
    members = sp.csr_matrix(rows, (len(communities), has.shape[0]))
    shares, usual = normalize(members, norm="l1") @ has, np.asarray(has.mean(axis=0)).ravel()
    scores = shares.data * np.log(shares.data / usual[shares.indices])
    return [", ".join(words[i] for i in shares.indices[lo:hi][np.argsort(-scores[lo:hi])[:3]])
            for lo, hi in zip(shares.indptr, shares.indptr[1:], strict=False)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--links-only", action="store_true")
    args = parser.parse_args()
    started = time.perf_counter()
    links, counts, words = read(args.folder)
    resamples = 0
    if not args.links_only:
        # As many neighbours and runs as kith takes on a graph of this size (community/effort.go).
        neighbours = min(max(500_000 // links.shape[0], 5), 15)
        resamples = min(max(4_000_000 // (links.nnz // 2 + neighbours * links.shape[0]), 4), 40)
        single = [" " not in word for word in words]  # phrases add time, and little else
        alike = nearest(points(links, counts[:, single]), neighbours)
        links = links + alike * (links.sum() / alike.sum())
    found = list(tree(links, np.arange(links.shape[0]), LEVELS, resamples))
    named = names(found, counts, words)
    print(json.dumps({"communities": len(named), "first": named[0], "seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main()
