"""Gives a command the caller's data as files, and everything else as flags."""

import contextlib
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from kith import _tables as tables
from kith._ids import Spellings, Types, as_integers, is_text
from kith._session import Session


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


class Inputs(contextlib.AbstractContextManager["Inputs"]):
    """One command's arguments and options. Its files go when the context ends."""

    def __init__(self, session: Session, types: Types | None = None) -> None:
        self.session, self.types = session, types or Types()
        self.args: list[Any] = []
        self.options: dict[str, Any] = {}
        self._files: list[str] = []
        self._order: list[Any] | range | None = None  # the ids, where rows follow the graph's own order

    def __exit__(self, *_: object) -> None:
        for path in self._files:
            with contextlib.suppress(OSError):
                os.remove(path)

    def path(self, name: str) -> str:
        self._files.append(self.session.path(name))
        return self._files[-1]

    def add_data(self, links: Any, nodes: Any, seeds: Any, options: Mapping[str, Any]) -> None:
        if tables.is_a(links, "networkx", "Graph") or tables.is_a(links, "igraph", "Graph"):
            self._add_graph(links, nodes, options.get("id"))
            self.options["directed"] = links.is_directed() and not options.get("undirected") or None
        else:
            self.args = self._links(links)
            if nodes is not None:
                self.options["nodes"] = self._nodes(nodes, options)
        if options.get("text_ids") or any(isinstance(node, str) for node in self.types.ids.texts):
            self.types.integers = False
        self.options["text_ids"] = self.types.integers is False or None
        if seeds is not None:
            self.options["seeds"] = self._seeds(seeds)
        self.add_options({name: value for name, value in options.items() if name not in self.options.keys() & {"id"}})

    def add_options(self, options: Mapping[str, Any]) -> None:
        for name, value in options.items():
            if tables.is_frame(value):
                value = self._table(name, value)
            elif name == "features" and value is not None and not is_path(value):
                value = self._arrays(name, tables.feature_arrays(value))
            elif name in ("around", "show"):
                spell = self.types.spell_id
                value = [spell(node) for node in value] if isinstance(value, list) else [str(spell(value))]
            self.options[name] = value

    def _links(self, links: Any) -> list[Any]:
        if is_path(links):
            return [links]
        if tables.is_frame(links):
            table = tables.to_arrow(links, self.types.ids)
            if sum(is_text(c.type) and as_integers(c[:100]) is not None for c in table.columns) >= 2:
                self.types.integers = False  # both ends are text that only looks like numbers
            return [self._table("links", table)]
        if tables.is_sparse(links):
            self._order = range(links.shape[0])
            return [self._arrays("links", tables.matrix_arrays(links))]
        if tables.is_a(links, "torch_geometric.data", "Data"):
            arrays, self._order = tables.geometric_arrays(links), range(links.num_nodes)
            if "y" in arrays:
                self._know_labels(range(arrays["y"].shape[-1]) if arrays["y"].squeeze().ndim > 1 else arrays["y"].flat)
            return [self._arrays("links", arrays)]
        if isinstance(links, np.ndarray) and links.dtype.kind in "biuf" or tables.is_a(links, "torch", "Tensor"):
            path = self.path("links.npy")
            np.save(path, tables.to_numpy(links))
            return [path]
        rows: list[Any] = list(links) if np.iterable(links) and not isinstance(links, Mapping) else [None]
        if rows and all(is_path(row) for row in rows):
            return rows
        if all(isinstance(row, tuple | list | np.ndarray) and len(row) in (2, 3) for row in rows):
            frame = pd.DataFrame([tuple(row) for row in rows] or {0: [], 1: []})
            return self._links(frame.set_axis(["source", "target", "weight"][: frame.shape[1]], axis=1))
        raise TypeError(f"links must be paths, a data frame, a graph, a matrix or pairs, not {type(links).__name__}")

    def _add_graph(self, graph: Any, more: Any, id_column: str | None) -> None:
        links, nodes = tables.graph_frames(graph, self.types.ids)
        self._order = list(self.types.ids.texts)
        if more is not None:
            if not tables.is_frame(more):
                raise TypeError("with a graph, nodes must be a data frame")
            more = more if isinstance(more, pd.DataFrame) else tables.to_arrow(more, Spellings()).to_pandas()
            if key := id_column or next((name for name in ("node", "id") if name in more), None):
                more = more.set_index(key)
            more = more.set_axis([self.types.ids.add(node) for node in more.index])
            nodes = nodes.drop(columns=more.columns.intersection(nodes.columns[1:])).join(more, on="node")
        # The ids are text already, so these spellings are only those of odd attributes.
        self.args = [self._table("links", tables.to_arrow(links, Spellings()))]
        self.options |= {"nodes": self._table("nodes", tables.to_arrow(nodes, Spellings())), "id": "node"}

    def _nodes(self, nodes: Any, options: Mapping[str, Any]) -> Any:
        if is_path(nodes):
            return nodes
        if not tables.is_frame(nodes):
            raise TypeError(f"nodes must be a path or a data frame, not {type(nodes).__name__}; see features=")
        # Only the links' columns are sure to hold ids, so odd attributes must not pass for them.
        table = tables.to_arrow(nodes, self.types.ids if self.types.ids.values else Spellings())
        if isinstance(label := options.get("label"), str) and label in table.column_names:
            self._know_labels(table[label].drop_null().to_pylist())
        unnamed = not options.get("id") and not {"node", "id"} & {name.lower() for name in table.column_names}
        if (
            unnamed
            and self._order is not None
            and len(table) == len(self._order)
            and not isinstance(nodes, pd.DataFrame)
        ):
            table = table.add_column(0, "node", pa.array(self._order))
        return self._table("nodes", table)

    def _seeds(self, seeds: Any) -> Any:
        if is_path(seeds) or seeds is False:
            return seeds or "none"
        if tables.is_frame(seeds):
            frame = seeds if isinstance(seeds, pd.DataFrame) else tables.to_arrow(seeds, Spellings()).to_pandas()
            self._know_labels(
                frame[next((c for c in ("community", "label") if c in frame), frame.columns[-1])].dropna()
            )
            if self.types.ids.values and frame.shape[1] > 1:
                key = next((name for name in ("node", "id") if name in frame), frame.columns[0])
                frame = frame.assign(**{key: frame[key].map(self.types.spell_id)})
            return self._table("seeds", frame)
        if not tables.is_mapping(seeds):  # a label for each node, or -1
            labels = tables.to_numpy(seeds)
            if labels.ndim != 1 or self._order is not None and len(labels) != len(self._order):
                raise TypeError(
                    "seeds must be a path, a data frame, a mapping of nodes to labels or a label for each node"
                )
            seeds = {n: x for n, x in zip(self._order or range(len(labels)), labels.tolist(), strict=True) if x != -1}
        frame = tables.pairs_frame(seeds, "node", "label")
        nodes = [str(self.types.spell_id(node)) for node in frame["node"]]
        return self._table(
            "seeds", pa.table({"node": nodes, "label": [self.types.labels.add(x) for x in frame["label"]]})
        )

    def _know_labels(self, labels: Any) -> None:
        for label in set(labels):
            if isinstance(label, int | np.integer) and not isinstance(label, bool):
                self.types.labels.add(int(label))

    def _table(self, name: str, frame: Any) -> str:
        path = self.path(f"{name}.parquet")
        pq.write_table(tables.to_arrow(frame, Spellings()), path, compression="none", use_dictionary=False)
        return path

    def _arrays(self, name: str, arrays: tables.Arrays) -> str:
        if arrays.keys() == {"x"}:  # which kith reads where it lies
            np.save(path := self.path(f"{name}.npy"), arrays["x"], allow_pickle=False)
        else:
            np.savez(path := self.path(f"{name}.npz"), **arrays)
        return path
