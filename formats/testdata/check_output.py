"""Read kith's output in the current folder with the tools that users have. The arguments are the ids."""

import sys

import igraph
import networkx as nx
import numpy as np
import openpyxl
import pandas as pd


def check_tables(ids: list[str]) -> None:
    tables = {
        "csv": pd.read_csv("result.csv", dtype={"node": str}, keep_default_na=False, na_values=[""]),
        "tsv": pd.read_csv("result.tsv", sep="\t", dtype={"node": str}, keep_default_na=False, na_values=[""]),
        "json": pd.read_json("result.json", dtype={"node": str}),
        "parquet": pd.read_parquet("result.parquet"),
        "xlsx": pd.read_excel("result.xlsx", dtype={"node": str}, keep_default_na=False, na_values=[""]),
    }
    escaped = {"=1+1", "'=x", "+1", "-x", "@a"}
    for name, table in tables.items():
        want = ["'" + i if name in ("csv", "tsv") and i in escaped else i for i in ids]
        assert list(table.columns) == ["node", "community", "membership", "seed"], name
        assert list(table["node"].unique()) == want, (name, list(table["node"]))
        assert np.allclose(table["membership"][:2], [0.7, 0.25]), name
        assert table["seed"].dtype == bool and table["seed"].sum() == 1, name
        assert table["community"].isna().sum() == 1, name
    sheet = openpyxl.load_workbook("result.xlsx").active
    assert all(cell.data_type != "f" for row in sheet.iter_rows() for cell in row)


def check_graphs(ids: list[str]) -> None:
    for graph in (nx.read_graphml("result.graphml"), nx.read_gexf("result.gexf")):
        assert list(graph) == ids and graph.number_of_edges() == len(ids) - 1
        assert graph.edges[ids[0], ids[1]]["weight"] == 0.1
        node = graph.nodes[ids[1]]
        assert (node["community"], node["membership"], node["seed"], node["age"]) == ("b", 0.7, True, 1), node
        assert (node if "r" in node else node["viz"]["color"])["r"] == 0xE6
    for graph in (nx.read_graphml("links.graphml"), nx.read_gexf("links.gexf")):
        assert [(d["community"], d["weight"]) for _, _, d in graph.edges(data=True)] == [("x", 0.1)]
    other = igraph.Graph.Read_GraphML("result.graphml")
    assert other.vs["label"] == ids and other.vs["community"][0] == "=a" and other.es["weight"][0] == 0.1


def check_matrices() -> None:
    want = [[1, 0.5], [-2, 4]]
    assert np.load("matrix.npy").tolist() == want
    assert pd.read_csv("matrix.csv", index_col="node").to_numpy().tolist() == want
    assert pd.read_parquet("matrix.parquet")[["x0", "x1"]].to_numpy().tolist() == want


check_tables(sys.argv[1:])
check_graphs(sys.argv[1:])
check_matrices()
