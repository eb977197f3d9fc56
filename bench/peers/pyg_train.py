"""Train a graph network with PyTorch Geometric, tuned for speed, and print its figures as JSON.

The settings default to those of `kith fit --preset paper`. Everything that makes PyG faster is done, even
where kith does more: batches are drawn and normalised once, sparse features are CSR, links are CSR where the
layer allows it, and Adam is fused. An epoch's time leaves out evaluation, and the whole time leaves out imports.
"""

import argparse
import json
import statistics
import time
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, dropout
from torch_geometric.data import Data
from torch_geometric.loader import ClusterData, ClusterLoader
from torch_geometric.nn import GATConv, GCNConv, SimpleConv
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.utils import to_torch_csr_tensor, to_undirected

SPARSE_BELOW = 0.2
"""The share of non-zero features under which CSR is the faster form."""


def read_table(folder: Path, stem: str) -> pd.DataFrame | None:
    paths = list(folder.glob(f"{stem}.csv*"))
    return pd.read_csv(paths[0], dtype=str, keep_default_na=False) if paths else None


def read_graph(folder: Path, seeds_stem: str = "train") -> Data:
    def need(stem: str) -> pd.DataFrame:
        table = read_table(folder, stem)
        if table is None:
            raise SystemExit(f"{folder} has no {stem}.csv")
        return table

    ids = pd.Index(need("nodes").iloc[:, 0])
    if (cells := read_table(folder, "features")) is None:
        x = np.load(folder / "features.npy")
    else:
        columns, names = pd.factorize(cells.feature)
        x = np.zeros((len(ids), len(names)), dtype="float32")
        x[ids.get_indexer(cells.node), columns] = cells.value.astype("float32")
        x /= x.sum(axis=1, keepdims=True).clip(min=1e-9)
    links, labels = need("edges"), need("labels").drop_duplicates("node")
    ends = np.stack([ids.get_indexer(links.source), ids.get_indexer(links.target)])
    y = np.zeros(len(ids), dtype="int64")
    y[ids.get_indexer(labels.node)] = pd.factorize(labels.label)[0]
    seeds, tested = ids.isin(need(seeds_stem).node), read_table(folder, "test")
    return Data(
        x=torch.from_numpy(x), edge_index=to_undirected(torch.from_numpy(ends)), y=torch.from_numpy(y),
        seeds=torch.from_numpy(seeds), scored=torch.from_numpy(~seeds if tested is None else ids.isin(tested.node)),
    )


class Batch(NamedTuple):
    x: Tensor
    links: Tensor
    seeds: Tensor
    labels: Tensor


def make_batch(graph: Data, model: str) -> Batch:
    """Put a subgraph in the form that the model's layer is fastest on."""
    x, links, nodes = graph.x, graph.edge_index, len(graph.y)
    if model == "gcn":
        links = to_torch_csr_tensor(*gcn_norm(links, num_nodes=nodes), size=nodes)
    elif model == "sage":
        links = to_torch_csr_tensor(links, size=nodes)
    if x.count_nonzero() < SPARSE_BELOW * x.numel():
        x = x.to_sparse_csr()
    return Batch(x, links, graph.seeds, graph.y[graph.seeds])


class Sage(torch.nn.Module):
    """SAGEConv, but projecting before it averages, which takes sparse features and spreads narrower rows."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.own, self.others = torch.nn.Linear(inputs, outputs), torch.nn.Linear(inputs, outputs, bias=False)
        self.mean = SimpleConv(aggr="mean")

    def forward(self, x: Tensor, links: Tensor) -> Tensor:
        return self.own(x) + self.mean(self.others(x), links)


class Network(torch.nn.Module):
    def __init__(self, args: argparse.Namespace, features: int, classes: int) -> None:
        super().__init__()

        def layer(inputs: int, outputs: int, heads: int) -> torch.nn.Module:
            if args.model == "gat":
                return GATConv(inputs, outputs // heads, heads)
            return Sage(inputs, outputs) if args.model == "sage" else GCNConv(inputs, outputs, normalize=False)

        widths = [features] + [args.hidden] * (args.layers - 1)
        self.hidden = torch.nn.ModuleList(layer(width, args.hidden, args.heads) for width in widths[:-1])
        self.last = layer(widths[-1], classes, 1)
        self.rate: float = args.dropout

    def drop(self, x: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return x
        if x.layout == torch.sparse_csr:
            return torch.sparse_csr_tensor(x.crow_indices(), x.col_indices(), dropout(x.values(), self.rate), x.shape)
        return dropout(x, self.rate)

    def forward(self, batch: Batch) -> Tensor:
        x = batch.x
        for layer in self.hidden:
            x = layer(self.drop(x), batch.links).relu_()
        return self.last(self.drop(x), batch.links)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", choices=["gcn", "sage", "gat"], default="gcn")
    counts = {"layers": 2, "hidden": 128, "heads": 1, "epochs": 50, "parts": 10, "batch": 2, "seed": 0}
    for name, default in (counts | {"dropout": 0.5, "lr": 0.01, "decay": 5e-4}).items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    parser.add_argument("--seeds", default="train", help="the table of seeds, without its extension")
    parser.add_argument("--compile", action="store_true", help="use torch.compile; the first epoch pays for it")
    args = parser.parse_args()
    warnings.filterwarnings("ignore")  # sparse CSR is in beta
    torch.manual_seed(args.seed)
    opened = time.perf_counter()
    graph = read_graph(args.folder, args.seeds)

    started = time.perf_counter()
    subgraphs = [graph]
    if args.parts > 1:
        subgraphs = ClusterLoader(ClusterData(graph, args.parts, log=False), batch_size=args.batch, shuffle=True)
    batches = [make_batch(subgraph, args.model) for subgraph in subgraphs if subgraph.seeds.any()]
    partition_seconds = time.perf_counter() - started

    network = Network(args, graph.x.shape[1], int(graph.y.max()) + 1)
    adam = torch.optim.Adam(network.parameters(), args.lr, weight_decay=args.decay, fused=True)
    step = torch.compile(network, dynamic=True) if args.compile else network
    epochs = []
    for _ in range(args.epochs):
        started = time.perf_counter()
        for batch in batches:
            adam.zero_grad()
            cross_entropy(step(batch)[batch.seeds], batch.labels).backward()
            adam.step()
        epochs.append(time.perf_counter() - started)

    with torch.no_grad():
        right = network.eval()(make_batch(graph, args.model)).argmax(dim=1) == graph.y
    print(json.dumps({
        "seconds": time.perf_counter() - opened,
        "partition_seconds": partition_seconds,
        "epoch_seconds": statistics.median(epochs),
        "accuracy": float(right[graph.scored].float().mean()),
    }))


if __name__ == "__main__":
    main()
