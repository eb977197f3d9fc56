"""The steps of kith's default search in SciPy and scikit-learn, on the index and embeddings of MODEL.kith.

Each line of QUERIES is words joined by OR. igraph's Leiden divides the field that dominates; its parts are not merged
or tested against chance. With --groups it also finds the groups inside each community, as kith always does.
"""

import argparse
import json
import re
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
from scipy.sparse.csgraph import connected_components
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
        lengths = np.diff(self.uses.indptr).astype(np.float32)
        self.length_discount, self.link_share = 20 / np.maximum(20, lengths), 2 / np.maximum(2, lengths)
        self.spellings, self.stems = (strings(t[f"index.{name}.bytes"], t[f"index.{name}.ends"])
                                      for name in ("spellings", "terms"))
        self.terms = t["index.spellings.terms"]
        self.term_of_stem = {stem: term for term, stem in enumerate(self.stems)}
        self.vocabulary = " ".join(self.spellings)
        self.spelling_ends = np.cumsum([len(spelling) + 1 for spelling in self.spellings])
        self.embeddings = normalize(normalize(t["embeddings"]) - normalize(t["embeddings"]).mean(0))

    def relevance(self, word: str) -> tuple[Array, Array]:
        term = self.terms[bisect_left(self.spellings, word)]
        row = self.frequencies[term]
        bm25 = row.data / (row.data + 1.2)
        match = np.zeros(row.shape[1], np.float32)
        match[row.indices] = np.minimum(1, bm25 / np.quantile(bm25, 0.75))
        weight, usual = self.focus(row.indices, match[row.indices])
        kindred = self.kindred(self.stems[term], row.indices)
        start = match.copy()
        start[kindred] = 0.12
        starters = np.flatnonzero(start)
        start[starters] *= np.minimum(1, weight(starters))

        linked = start
        for _ in range(3):
            linked = np.maximum(start, 0.9 * (self.neighbour_mean @ linked))

        chance = linked.mean()
        score = (self.users @ linked / (self.user_counts + 2) - chance) / (1 - chance)
        score[(score < 0.05) | (self.users @ (linked >= 0.1).astype(np.float32) < 2)] = 0
        evidence = self.uses @ np.log1p(-np.sqrt(score))
        evidence[kindred] += np.log1p(-0.4)
        words = -np.expm1(evidence * self.length_discount)
        relevance = np.sqrt(linked * np.sqrt(linked * words)) / 2 + words / 4
        linked[kindred] = np.maximum(0, linked[kindred] - 0.12)
        relevance += linked * np.maximum(linked, self.link_share)

        others = np.flatnonzero((relevance >= 0.25 / np.exp(1.5 * (1 - usual))) & (match == 0))
        relevance[others] = np.minimum(0.9, relevance[others] * weight(others))
        relevance[row.indices] = linked[row.indices]
        return relevance, match

    def kindred(self, stem: str, matches: Array) -> Array:
        """The other users of the words that contain a stem, or that it starts with."""
        places = [found.start() for found in re.finditer(re.escape(stem), self.vocabulary)]
        starts = [self.term_of_stem[stem[:end]] for end in range(4, len(stem)) if stem[:end] in self.term_of_stem]
        terms = np.append(self.terms[np.searchsorted(self.spelling_ends, places, "right")], starts).astype(int)
        users = np.setdiff1d(self.users[terms[self.user_counts[terms] <= len(matches)]].indices, matches)
        return users if len(users) <= 3 * len(matches) else users[:0]

    def focus(self, matches: Array, grades: Array) -> tuple[Callable[[Array], Array], float]:
        """Weighs nodes by how well their embeddings agree with the matches'."""
        axis = grades @ self.embeddings[matches]
        length, total, squares = np.linalg.norm(axis), grades.sum(), grades @ grades
        usual = (length ** 2 - squares) / (total ** 2 - squares) * total / length
        return lambda nodes: np.exp(1.5 * (self.embeddings[nodes] @ axis / length - usual)), usual

    def search(self, query: str) -> dict[str, list[Community]]:
        facets, matches = map(np.array, zip(*map(self.relevance, query.split(" OR ")), strict=True))
        nodes = np.flatnonzero((facets.max(0) >= 0.25) | (matches.max(0) > 0))
        facets, links = facets[:, nodes].T, self.links[nodes][:, nodes]
        relevance = np.maximum(facets.max(1), matches[:, nodes].max(0))

        points, width = self.embeddings[nodes], self.embeddings.shape[1]
        if facets.shape[1] > 1:
            facets = subjects(facets, self.links.shape[0])
        if facets.shape[1] > 1:
            points = np.hstack([points, normalize(facets).astype(np.float32)])
        average = normalize(links + sparse.eye(len(nodes), dtype=np.float32), "l1")
        points = average @ (average @ points)
        if facets.shape[1] > 1:
            points[:, width:] = normalize(normalize(points[:, width:]) ** 16)
        distances = euclidean_distances(normalize(points))
        eps = radius(distances, relevance, fee=(facets.shape[1] == 1) / len(nodes))
        labels = DBSCAN(eps=eps, min_samples=K, metric="precomputed").fit_predict(distances)

        about = relevance ** 2 * np.where(matches[:, nodes].max(0) > 0, 1, 0.75)
        influence = about * (1 + links @ about)
        influence /= influence.sum()
        fields = [self.describe(nodes[field]) for field in leading(labels, influence)]
        divide_dominant(labels, links, influence)
        communities = []
        for members in leading(labels, influence):
            communities.append(self.describe(nodes[members]))
            if self.groups and len(members) >= LEAST_DIVIDED:
                groups = leading(leiden(links[members][:, members]), influence[members])
                communities[-1]["groups"] = [self.describe(nodes[members[group]]) for group in groups]
        return {"fields": fields, "communities": communities}

    def describe(self, members: Array) -> Community:
        terms, counts = np.unique(self.uses[members].indices, return_counts=True)
        share = counts / len(members)
        telling = share * np.log(share * self.uses.shape[0] / self.user_counts[terms])
        return {"members": members.tolist(), "keywords": terms[np.argsort(-telling)[:8]].tolist()}


def strings(text: Array, ends: Array) -> list[str]:
    data = text.tobytes()
    return [data[start:end].decode() for start, end in zip([0, *ends[:-1]], ends, strict=True)]


def subjects(facets: Array, nodes: int) -> Array:
    """Merges the alternatives that are correlated over the graph."""
    covariance = facets.T @ facets - np.outer(facets.sum(0), facets.sum(0)) / nodes
    spread = np.sqrt(covariance.diagonal())
    count, subject = connected_components(covariance >= 0.1 * np.outer(spread, spread))
    return np.column_stack([facets[:, subject == s].max(1) for s in range(count)])


def leading(labels: Array, influence: Array) -> list[Array]:
    shares = np.bincount(labels[labels >= 0], influence[labels >= 0])
    return [np.flatnonzero(labels == label) for label in np.argsort(-shares)[:TOP] if shares[label] > 0]


def divide_dominant(labels: Array, links: Array, influence: Array) -> None:
    while influence[members := leading(labels, influence)[0]].sum() > 0.6 and len(members) >= LEAST_DIVIDED:
        parts = leiden(links[members][:, members])
        if len(np.unique(parts[parts >= 0])) < 2 or influence[members[parts >= 0]].sum() < influence[members].sum() / 4:
            return
        labels[members] = np.where(parts >= 0, parts + labels.max() + 1, -1)


def leiden(links: Array) -> Array:
    pairs = sparse.triu(links)
    graph = igraph.Graph(links.shape[0], list(zip(pairs.row.tolist(), pairs.col.tolist(), strict=True)))
    labels = np.array(graph.community_leiden("modularity", n_iterations=1).membership)
    return np.where(np.bincount(labels)[labels] >= K, labels, -1)


def radius(distances: Array, relevance: Array, fee: float) -> float:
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
    clusters = np.cumsum(1 - (merges[:, :2] >= len(relevance)).sum(1))
    best = np.argmax(np.where(ends > starts + 1e-4, np.cumsum(gains) - fee * starts * (clusters - 1), -np.inf))
    return float(starts[best] + ends[best]) / 2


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
        answer = searcher.search(query)
        results.append({"seconds": time.perf_counter() - started, **answer})
    print(json.dumps({"results": results}))


if __name__ == "__main__":
    main()
