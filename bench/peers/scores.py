"""Score a partition as a Python user would: pandas, scikit-learn and igraph."""

import json
import sys

import igraph
import pandas as pd
from sklearn import metrics


def main(found_file: str, truth_file: str, links_file: str) -> None:
    found = pd.read_csv(found_file, index_col=0).iloc[:, 0].sort_index()
    truth = pd.read_csv(truth_file, index_col=0).iloc[:, 0].sort_index().factorize()[0]
    graph = igraph.Graph(n=len(found), edges=pd.read_csv(links_file).to_numpy())
    print(json.dumps({
        "nmi": metrics.normalized_mutual_info_score(truth, found),
        "ari": metrics.adjusted_rand_score(truth, found),
        "modularity": graph.modularity(found.tolist()),
    }))


if __name__ == "__main__":
    main(*sys.argv[1:])
