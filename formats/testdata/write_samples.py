"""Save one small weighted graph in the current folder, in every way that the usual tools offer."""

import datetime
import decimal
import json
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse as sp

NAMES = ["Ann Lee", "Bo&é", "c", "d"]
LINKS = [(0, 1, 1.5), (0, 2, 3.0), (1, 2, 2.0), (2, 3, 4.0)]

for folder in (
    "named",
    "numbered",
    "counted",
    "prefixed",
    "typed",
    "float16",
    "fortran",
    "big-endian",
    "sparse-columns",
):
    Path(folder).mkdir()

numbered = nx.Graph()
numbered.add_weighted_edges_from(LINKS)
named = nx.relabel_nodes(numbered, dict(enumerate(NAMES)))
nx.set_node_attributes(named, {name: i for i, name in enumerate(NAMES)}, "age")
links = nx.to_pandas_edgelist(numbered)
adjacency = nx.to_scipy_sparse_array(numbered)


def with_networkx() -> None:
    nx.write_gml(named, "named/nx.gml")
    nx.write_graphml(named, "named/nx.graphml")
    nx.write_graphml(nx.MultiDiGraph(list(named.edges(data=True))), "named/multi.graphml.gz", named_key_ids=True)
    nx.write_gexf(named, "named/nx.gexf")
    nx.write_gexf(named, "named/nx-1.1.gexf", version="1.1draft")
    nx.write_pajek(named, "named/nx.net")
    nx.write_edgelist(named, "named/nx.tsv", delimiter="\t")
    nx.write_edgelist(numbered, "numbered/nx.edgelist")
    nx.write_weighted_edgelist(named, "named/nx.csv", delimiter=",")
    for convert in (nx.node_link_data, nx.adjacency_data, nx.cytoscape_data):
        Path(f"named/{convert.__name__}.json").write_text(json.dumps(convert(named), indent=1))


def with_igraph() -> None:
    graph = igraph.Graph([link[:2] for link in LINKS], edge_attrs={"weight": [link[2] for link in LINKS]})
    graph.write_gml("numbered/igraph.gml")
    graph.write_ncol("numbered/igraph.ncol", names=None)
    graph.write_adjacency("numbered/igraph.txt", attribute="weight")
    graph.write_pajek("counted/igraph.net")
    graph.write_graphml("prefixed/igraph.graphml")
    graph.write_graphmlz("prefixed/igraph.graphmlz")
    graph.vs["id"] = graph.vs["name"] = NAMES
    graph.write_pajek("named/igraph.net")


def with_pandas() -> None:
    table = nx.to_pandas_edgelist(named)
    table.to_csv("named/index.csv")
    table.to_csv("named/german.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig")
    table.to_csv("named/utf16.txt", sep="\t", index=False, encoding="utf-16")
    table.to_excel("named/offset.xlsx", startrow=2, startcol=1)
    table.to_json("named/records.json", orient="records")
    table.to_json("named/records.jsonl", orient="records", lines=True)
    for compression in ("snappy", "gzip", "zstd", "brotli", "lz4"):
        table.astype({"source": "category"}).to_parquet(
            f"named/{compression}.parquet", compression=compression, row_group_size=3
        )
    links.astype(float).to_parquet("numbered/floats.parquet")
    nx.to_pandas_adjacency(named).to_csv("named/matrix.csv")
    nx.to_pandas_adjacency(numbered).to_csv("numbered/matrix.csv")
    days = [datetime.date(2020, 1, day) for day in (1, 2, 3, 4)]
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"about": ["an export"]}).to_excel(book, sheet_name="Notes", index=False)
        links.to_excel(book, sheet_name="Sheet 2", index=False)
        pd.DataFrame({"id": range(4), "age": [1.25, 2, None, 4], "born": days}).to_excel(
            book, sheet_name="Nodes", index=False
        )
    pd.DataFrame(
        {
            "id": range(4),
            "tags": [["x", "y"], [], ["z"], ["x"]],
            "day": pd.to_datetime(days),
            "price": [decimal.Decimal(price) for price in ("-1.50", "2", "3", "4")],
            "big": np.array([2**64 - 1, 1, 2, 3], dtype=np.uint64),
        }
    ).to_parquet("typed/nodes.parquet")
    links.to_parquet("typed/edges.parquet")


def with_numpy_and_scipy() -> None:
    for layout in ("csr", "csc", "coo"):
        sp.save_npz(f"numbered/{layout}.npz", adjacency.asformat(layout))
    scipy.io.mmwrite("counted/symmetric.mtx", adjacency)
    scipy.io.mmwrite("counted/general.mtx", adjacency, symmetry="general")
    scipy.io.mmwrite("counted/dense.mtx", adjacency.toarray())
    np.save("numbered/matrix.npy", adjacency.toarray())
    np.save("numbered/links.npy", np.array(LINKS))
    np.savetxt("numbered/links.txt", LINKS)
    np.savetxt("numbered/matrix.csv.gz", adjacency.toarray(), delimiter=",")
    both, x = adjacency.tocoo(), np.arange(8).reshape(4, 2)
    np.savez_compressed(
        "geometric.npz",
        edge_index=np.stack([both.row, both.col]),
        edge_weight=both.data,
        x=x,
        y=[1, 0, -1, 1],
        train_mask=[False, True, False, False],
    )
    np.save("float16/features.npy", x.astype(np.float16))
    np.save("fortran/features.npy", np.asfortranarray(x.astype(np.float32)))
    np.save("big-endian/features.npy", x.astype(">i2"))
    sp.save_npz("sparse-columns/features.npz", sp.csc_array(x))
    for folder in ("float16", "fortran", "big-endian", "sparse-columns"):
        links.to_csv(f"{folder}/edges.csv", index=False)


with_networkx()
with_igraph()
with_pandas()
with_numpy_and_scipy()
