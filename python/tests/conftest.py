import importlib
import os
import tempfile

import networkx as nx
import pandas as pd
import pytest

import kith

TOPICS = ["chess openings", "mountain bikes", "amateur radio"]
SIZE = 12


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """The folder of temporary files."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.fixture(scope="session")
def graph():
    """Three teams of 12, where node v is in team v // 12, in an order that is not sorted."""
    planted = nx.planted_partition_graph(len(TOPICS), SIZE, 0.7, 0.02, seed=1)
    graph = nx.Graph()
    graph.add_nodes_from((v, {"bio": TOPICS[v // SIZE]}) for v in sorted(planted, key=lambda v: 7 * v % 36))
    graph.add_edges_from(planted.edges)
    return graph


@pytest.fixture(scope="session")
def teams():
    return {frozenset(range(first, first + SIZE)) for first in range(0, len(TOPICS) * SIZE, SIZE)}


@pytest.fixture(scope="session")
def links(graph):
    return nx.to_pandas_edgelist(graph)


@pytest.fixture(scope="session")
def nodes(graph):
    return pd.DataFrame({"id": list(graph), "bio": [bio for _, bio in graph.nodes(data="bio")]})


@pytest.fixture(scope="session")
def model(links, nodes):
    with kith.fit(links, nodes, communities=3) as model:
        yield model


@pytest.fixture
def library():
    """Imports a library, which only CI must have."""
    return importlib.import_module if os.environ.get("CI") else pytest.importorskip
