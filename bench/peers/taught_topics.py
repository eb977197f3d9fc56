"""How well topics can be found on DATA by a classifier that is told most of the answer.

TOPICS is JSON: the ids that are judged, and for each topic its members and the ids that a search found. Logistic
regression learns from four fifths of the judged nodes, by their words, neighbours and whether the search found them,
and predicts the other fifth, in turn.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("topics", type=Path)
    args = parser.parse_args()
    task = json.loads(args.topics.read_text())
    nodes, links = (pd.read_csv(args.data / f"{name}.csv.gz", keep_default_na=False) for name in ("nodes", "edges"))
    ends = pd.concat([links, links.rename(columns={"source": "target", "target": "source"})])
    nodes = nodes[nodes["id"].isin(task["judged"])]
    neighbours = nodes["id"].map(ends.groupby("source")["target"].agg(" ".join)).fillna("")
    features = [TfidfVectorizer(min_df=2).fit_transform(nodes["id"] + " " + nodes["description"]),
                TfidfVectorizer(min_df=2, analyzer=str.split).fit_transform(nodes["id"] + " " + neighbours)]
    scores = []
    for members, found in task["topics"]:
        truth = nodes["id"].isin(members)
        rows = sparse.hstack([*features, nodes["id"].isin(found).to_numpy(float)[:, None]], "csr")
        chances = cross_val_predict(LogisticRegression(C=10, solver="liblinear", dual=True, max_iter=1000), rows, truth,
                                    cv=StratifiedKFold(5, shuffle=True, random_state=0), method="predict_proba")
        scores.append(f1_score(truth, chances[:, 1] > 0.25))  # F1 is greatest at a threshold of half of itself
    print(json.dumps({"f1": np.mean(scores)}))


if __name__ == "__main__":
    main()
