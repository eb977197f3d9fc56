"""The steps of kith's default search in SciPy and scikit-learn, on the index and embeddings of MODEL.kith.

Each line of QUERIES is words joined by OR. With --groups it also finds the groups inside a community, as kith always
does, by igraph's Leiden.
"""

import argparse
import json
import time
from bisect import bisect_left
from collections.abc import Callable
from pathlib import Path
from typing import Any

import igraph
import numpy as np
from safetensors.numpy import load_file
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import DBSCAN
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import normalize

K, TOP, LEAST_DIVIDED = 5, 5, 40
Array = Any
Community = dict[str, list[Any]]


class Searcher:
    def __init__(self, path: str, groups: bool) -> None:
        self.groups = groups
        t = load_file(path)
        offsets, targets = t["graph.offsets"], t["graph.targets"]
        n = len(offsets) - 1
        self.links = sparse.csr_matrix((np.ones(len(targets), np.float32), targets, offsets), (n, n))
        pull = self.links @ sparse.diags(np.maximum(np.diff(offsets), 1).astype(np.float32) ** -0.5)
        self.neighbour_mean = normalize(pull, "l1")
        self.frequencies = sparse.csr_matrix(
            (t["index.term_nodes.values"], t["index.term_nodes.indices"], t["index.term_nodes.offsets"]),
            (len(t["index.term_nodes.offsets"]) - 1, n))
        self.users = self.frequencies.sign()
        self.uses = self.users.T.tocsr()
        self.user_counts = np.diff(self.users.indptr)
        self.length_discount = np.minimum(1, 16 / np.maximum(np.diff(self.uses.indptr), 1))
        text, ends = t["index.spellings.bytes"].tobytes(), t["index.spellings.ends"]
        self.spellings = [text[start:end].decode() for start, end in zip([0, *ends[:-1]], ends, strict=True)]
        self.terms = t["index.spellings.terms"]
        self.embeddings = normalize(normalize(t["embeddings"]) - normalize(t["embeddings"]).mean(0))

    def relevance(self, word: str) -> tuple[Array, Array]:
        first, last = bisect_left(self.spellings, word), bisect_left(self.spellings, word + "\U0010ffff")
        row = self.frequencies[self.terms[first]]
        bm25 = row.data / (row.data + 1.2)
        grades = np.minimum(1, bm25 / np.quantile(bm25, 0.75))
        weight = self.focus(row.indices, grades)
        match = np.zeros(row.shape[1], np.float32)
        match[row.indices] = grades * np.minimum(1, weight(row.indices))

        linked = match
        for _ in range(3):
            linked = np.maximum(match, 0.9 * (self.neighbour_mean @ linked))

        chance = linked.mean()
        score = (self.users @ linked / (self.user_counts + 2) - chance) / (1 - chance)
        score[(score < 0.1) | (self.users @ (linked >= 0.1).astype(np.float32) < 2)] = 0
        evidence = self.uses @ np.log1p(-score)
        evidence[self.users[self.terms[first:last]].indices] += np.log1p(-0.6)
        lent = -np.expm1(evidence * self.length_discount) * (match == 0)
        relevance = linked + np.sqrt(linked * lent) + 0.4 * lent

        others = np.flatnonzero((relevance >= 0.25 / 2) & (match == 0))
        relevance[others] = np.minimum(0.9, relevance[others] * np.minimum(2, weight(others)))
        match[row.indices] = grades
        return relevance, match

    def focus(self, matches: Array, grades: Array) -> Callable[[Array], Array]:
        """Weighs nodes by how well their embeddings agree with the matches'."""
        axis = grades @ self.embeddings[matches]
        length, total, squares = np.linalg.norm(axis), grades.sum(), grades @ grades
        usual = (length ** 2 - squares) / (total ** 2 - squares) * total / length
        return lambda nodes: np.exp(2 * (self.embeddings[nodes] @ axis / length - usual))

    def search(self, query: str) -> list[Community]:
        facets, matches = map(np.array, zip(*map(self.relevance, query.split(" OR ")), strict=True))
        nodes = np.flatnonzero((facets.max(0) >= 0.25) | (matches.max(0) > 0))
        facets, links = facets[:, nodes].T, self.links[nodes][:, nodes]
        relevance = np.maximum(facets.max(1), matches[:, nodes].max(0))

        points, width = self.embeddings[nodes], self.embeddings.shape[1]
        if facets.shape[1] > 1:
            points = np.hstack([points, normalize(facets).astype(np.float32)])
        average = normalize(links + sparse.eye(len(nodes), dtype=np.float32), "l1")
        points = average @ (average @ points)
        if facets.shape[1] > 1:
            points[:, width:] = normalize(normalize(points[:, width:]) ** 16)
        distances = euclidean_distances(normalize(points))
        labels = DBSCAN(eps=radius(distances, relevance), min_samples=K, metric="precomputed").fit_predict(distances)

        influence = page_rank(links, relevance)
        communities = []
        for members in leading(labels, influence):
            communities.append(self.describe(nodes[members]))
            if self.groups and len(members) >= LEAST_DIVIDED:
                groups = leading(leiden(links[members][:, members]), influence[members])
                communities[-1]["groups"] = [self.describe(nodes[members[group]]) for group in groups]
        return communities

    def describe(self, members: Array) -> Community:
        terms, counts = np.unique(self.uses[members].indices, return_counts=True)
        share = counts / len(members)
        telling = share * np.log(share * self.uses.shape[0] / self.user_counts[terms])
        return {"members": members.tolist(), "keywords": terms[np.argsort(-telling)[:8]].tolist()}


def leading(labels: Array, influence: Array) -> list[Array]:
    shares = np.bincount(labels[labels >= 0], influence[labels >= 0])
    return [np.flatnonzero(labels == label) for label in np.argsort(-shares)[:TOP] if shares[label] > 0]


def leiden(links: Array) -> Array:
    pairs = sparse.triu(links)
    graph = igraph.Graph(links.shape[0], list(zip(pairs.row.tolist(), pairs.col.tolist(), strict=True)))
    labels = np.array(graph.community_leiden("modularity", n_iterations=1).membership)
    return np.where(np.bincount(labels)[labels] >= K, labels, -1)


def radius(distances: Array, relevance: Array) -> float:
    kth = np.partition(distances, K - 1, axis=1)[:, K - 1]
    merges = linkage(squareform(np.maximum(distances, np.maximum.outer(kth, kth)), checks=False), "single")
    shares, worth = (relevance / relevance.sum()).tolist(), [0.0] * len(relevance)
    gains = []
    for a, b in merges[:, :2].astype(int).tolist():
        shares.append(shares[a] + shares[b])
        worth.append(shares[-1] - 0.15 * shares[-1] ** 2)
        gains.append(worth[-1] - worth[a] - worth[b])
    starts = np.maximum(merges[:, 2], 0.1)
    ends = np.append(merges[1:, 2], starts[-1] * 1.02)
    best = np.argmax(np.where(ends > starts + 1e-4, np.cumsum(gains), -np.inf))
    return float(starts[best] + ends[best]) / 2


def page_rank(links: Array, relevance: Array) -> Array:
    step = 0.85 * normalize(links, "l1").T
    restart = ranks = relevance / relevance.sum()
    while True:
        moved = step @ ranks
        ranks, before = moved + (1 - moved.sum()) * restart, ranks
        if np.abs(ranks - before).sum() < 1e-7:
            return ranks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("queries", type=Path)
    parser.add_argument("--groups", action="store_true")
    args = parser.parse_args()
    searcher = Searcher(args.model, args.groups)
    results = []
    for query in args.queries.read_text().splitlines():
        started = time.perf_counter()
        communities = searcher.search(query)
        results.append({"seconds": time.perf_counter() - started, "communities": communities})
    print(json.dumps({"results": results}))


if __name__ == "__main__":
    main()
