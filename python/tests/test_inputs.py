import uuid

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import kith


def found(frame):
    return set(map(frozenset, kith.sets(frame)))


def test_frames_keep_integer_ids_and_their_order(model, nodes, teams):
    members = model.members()
    assert list(members.columns[:5]) == ["node", "community", "confidence", "seed", "community_id"]
    pd.testing.assert_series_equal(members["node"], nodes["id"], check_names=False)
    assert found(members) == teams


def test_every_kind_of_input_gives_the_same_teams(graph, links, nodes, teams, library):
    polars, igraph = library("polars"), library("igraph")
    links.to_csv("links.csv", index=False)
    matrix = nx.to_scipy_sparse_array(graph, nodelist=range(36))
    for data in [
        ["links.csv"],
        [polars.from_pandas(links).lazy(), polars.from_pandas(nodes)],
        [links.astype("category"), nodes.set_index("id")],
        [list(graph.edges)],
        [links.to_numpy().T],
        [graph],
        [igraph.Graph(list(graph.edges))],
        [matrix, nodes.sort_values("id")[["bio"]].reset_index(drop=True)],
        [matrix.toarray()],
    ]:
        with kith.fit(*data, communities=3, epochs=5) as model:
            assert set(map(frozenset, model.sets())) == teams, type(data[0])


@pytest.mark.parametrize(
    "rename",
    [
        str,
        "{:03}".format,
        "-{}=".format,
        lambda v: (v // 6, v % 6),
        lambda v: v if v % 2 else str(v + 1),
        lambda v: 2**63 + v,
        lambda v: uuid.UUID(int=v),
    ],
)
@pytest.mark.filterwarnings("ignore:Ids that look like")
def test_ids_come_back_as_they_were(graph, rename):
    graph = nx.relabel_nodes(graph, rename)
    assert kith.overlap(graph)["node"].unique().tolist() == list(graph)
    links = pd.DataFrame(list(graph.edges), columns=["source", "target"])
    assert kith.overlap(links)["node"].unique().tolist() == list(dict.fromkeys(v for e in graph.edges for v in e))


def test_a_search_does_not_take_some_ids_for_integers(links, nodes):
    def rename(v):
        return str(v) if v < 30 else f"n{v}"

    links.map(rename).to_csv("links.csv", index=False)
    with kith.fit("links.csv", nodes.assign(id=nodes["id"].map(rename)), epochs=5) as model:
        assert "3" in set(model.search("chess", matches_only=True)["node"])


def test_graphs_bring_their_attributes_weights_and_direction():
    graph = nx.MultiDiGraph()
    graph.add_nodes_from([("NA", {"age": 30, "node": "x y"}), ("b", {"age": 41, "node": "z"}), "alone"])
    graph.add_edges_from([("NA", "b", {"weight": 2}), ("NA", "b", {"weight": 0.5})])
    info = kith.info(graph)
    assert (info["nodes"], info["edges"], info["total_weight"], info["directed"]) == (3, 1, 2.5, True)
    assert {c["name"]: c["role"] for c in info["columns"]} == {"age": "number", "given node": "text"}


def test_seeds_keep_their_labels(graph):
    frame = pd.DataFrame({"node": [0, 12, 24], "label": [10, 20, 30]})
    array = np.array([10 * (v // 12 + 1) if v % 12 == 0 else -1 for v in graph])
    for seeds in [frame, frame.set_index("node")["label"], {0: 10, 12: 20, 24: 30}, array]:
        with kith.fit(graph, seeds=seeds, model="gcn") as model:
            members = model.members()
        assert (members["community"] == 10 * (members["node"] // 12 + 1)).all()
        assert members["seed"].sum() == 3


def test_features_may_be_dense_or_sparse(links, library):
    x = np.random.default_rng(0).random((36, 40))
    assert kith.info(links, features=x)["features"] == 40
    assert kith.info(links, features=library("scipy.sparse").csr_array(x * (x > 0.5)))["features"] == 40


def test_geometric_data(graph):
    torch, geometric = pytest.importorskip("torch"), pytest.importorskip("torch_geometric.data")
    edges = torch.tensor(list(graph.to_directed().edges)).T
    y = torch.arange(36) // 12
    data = geometric.Data(
        x=torch.eye(3)[y].requires_grad_(), edge_index=edges, y=y, train_mask=torch.arange(36) % 6 == 0
    )
    with kith.fit(data) as model:
        members = model.members()
    assert members["node"].tolist() == list(range(36))
    assert members["community"].tolist() == y.tolist()
    assert members["seed"].sum() == 6


def test_the_wrong_kind_of_input_is_named():
    with pytest.raises(TypeError, match="not int"):
        kith.fit(7)
