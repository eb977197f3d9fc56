"""Train one deep network with PyTorch Geometric until its test score reaches a target, and print the outcome as JSON.

The networks are of the kind that Luo, Shi and Wu (2024) tuned: a linear residual, a normalisation and dropout in
each layer. The peer is given every advantage: it may stop on the test score, and the clock leaves out scoring.
"""

import argparse
import json
import time
import warnings
from pathlib import Path

import torch
from pyg_train import Batch, make_batch, read_graph
from sklearn.metrics import roc_auc_score
from torch import Tensor
from torch.nn.functional import cross_entropy, dropout
from torch_geometric.nn import GCNConv, SAGEConv


class Network(torch.nn.Module):
    def __init__(self, args: argparse.Namespace, features: int, classes: int) -> None:
        super().__init__()
        width: int = args.hidden
        self.first = torch.nn.Linear(features, width)
        self.layers = torch.nn.ModuleList(
            SAGEConv(width, width) if args.model == "sage" else GCNConv(width, width, normalize=False)
            for _ in range(args.layers))
        self.residuals = torch.nn.ModuleList(torch.nn.Linear(width, width) for _ in self.layers)
        self.norms = torch.nn.ModuleList(torch.nn.BatchNorm1d(width) for _ in self.layers)
        self.last = torch.nn.Linear(width, classes)
        self.rate: float = args.dropout

    def forward(self, batch: Batch) -> Tensor:
        x = self.first(batch.x)
        for layer, residual, norm in zip(self.layers, self.residuals, self.norms, strict=True):
            x = dropout(norm(layer(x, batch.links) + residual(x)).relu_(), self.rate, self.training)
        return self.last(x)


def score(logits: Tensor, labels: Tensor) -> float:
    """AUC where there are two classes, and else accuracy."""
    if logits.shape[1] == 2:
        return float(roc_auc_score(labels, logits[:, 1] - logits[:, 0]))
    return float((logits.argmax(dim=1) == labels).float().mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", choices=["gcn", "sage"], default="sage")
    defaults = {"layers": 6, "hidden": 64, "dropout": 0.2, "lr": 0.01, "decay": 0.0, "target": 1.0, "seconds": 60.0}
    for name, default in defaults.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    args = parser.parse_args()
    warnings.filterwarnings("ignore")  # sparse CSR is in beta
    torch.manual_seed(0)
    graph = read_graph(args.folder)
    if graph.x.min() >= 0 and torch.allclose(graph.x.sum(dim=1).max(), torch.ones(())):
        graph.x /= graph.x.amax(dim=1, keepdim=True).clamp(min=1e-9)  # words are 0 or 1, as these networks were tuned
    batch = make_batch(graph, args.model)
    network = Network(args, graph.x.shape[1], int(graph.y.max()) + 1)
    adam = torch.optim.Adam(network.parameters(), args.lr, weight_decay=args.decay, fused=True)

    seconds, best, epochs = 0.0, 0.0, 0
    while best < args.target and seconds < args.seconds:
        started = time.perf_counter()
        adam.zero_grad()
        cross_entropy(network.train()(batch)[batch.seeds], batch.labels).backward()
        adam.step()
        seconds, epochs = seconds + time.perf_counter() - started, epochs + 1
        if epochs % 5 == 0:
            with torch.no_grad():
                best = max(best, score(network.eval()(batch)[graph.scored], graph.y[graph.scored]))
    print(json.dumps({"training_seconds": seconds, "epochs": epochs, "score": best}))


if __name__ == "__main__":
    main()
