"""Turns frames, graphs and arrays into what kith reads. Only pandas is imported: other libraries are known by name."""

import sys
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from kith._ids import Spellings

Arrays = dict[str, Any]  # those of an npz file


def is_a(value: Any, module: str, *classes: str) -> bool:
    library = sys.modules.get(module)  # which the caller has imported, if the value is one of its
    return library is not None and isinstance(value, tuple(getattr(library, name) for name in classes))


def is_sparse(value: Any) -> bool:
    return "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(value)


def is_frame(value: Any) -> bool:
    return isinstance(value, pd.DataFrame | pa.Table) or is_a(value, "polars", "DataFrame", "LazyFrame")


def to_arrow(frame: Any, ids: Spellings) -> pa.Table:
    """Columns of objects that Arrow has no type for become text, by way of ids."""
    if is_a(frame, "polars", "DataFrame", "LazyFrame"):
        return frame.lazy().collect().to_arrow()
    if isinstance(frame, pa.Table):
        return frame
    frame = frame.rename(columns=str)
    if frame.index.dtype == object and not fits_arrow(frame.index):
        frame.index = pd.Index([ids.add(node) for node in frame.index], name=frame.index.name)
    for name in frame.columns[frame.dtypes == np.dtype(object)]:
        if not fits_arrow(frame[name]):
            frame[name] = frame[name].map(
                lambda x: ids.add(x) if isinstance(x, Hashable) else str(x), na_action="ignore"
            )
    return pa.Table.from_pandas(frame)


def fits_arrow(values: Any) -> bool:
    first = next(iter(values.dropna()), None)
    if isinstance(first, tuple):  # an id, which Arrow would take for a list
        return False
    try:
        return (
            isinstance(first, str)
            and pd.api.types.infer_dtype(values) == "string"
            or not isinstance(pa.array(values, from_pandas=True).type, pa.BaseExtensionType)
        )
    except (pa.ArrowException, OverflowError, TypeError):
        return False


def graph_frames(graph: Any, ids: Spellings) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Gives the links and the nodes of a NetworkX or igraph graph, with the ends and the ids first."""
    if is_a(graph, "igraph", "Graph"):
        attributes = pd.DataFrame({name: graph.vs[name] for name in graph.vs.attributes()}, index=range(graph.vcount()))
        named = "name" in attributes and attributes["name"].is_unique and attributes["name"].notna().all()
        nodes = attributes.pop("name").tolist() if named else range(graph.vcount())
        ends = np.array(graph.get_edgelist(), dtype=np.int64).reshape(-1, 2)
        details = pd.DataFrame({name: graph.es[name] for name in graph.es.attributes()}, index=range(len(ends)))
    else:
        nodes, edges = list(graph), list(graph.edges(data=True))
        places = {node: place for place, node in enumerate(nodes)}
        ends = np.array([(places[u], places[v]) for u, v, _ in edges], dtype=np.int64).reshape(-1, 2)
        attributes = pd.DataFrame([data for _, data in graph.nodes(data=True)], index=range(len(nodes)))
        details = pd.DataFrame([data for _, _, data in edges], index=range(len(ends)))
    texts = np.array([ids.add(node) for node in nodes], dtype=object)
    return in_front(details, source=texts[ends[:, 0]], target=texts[ends[:, 1]]), in_front(attributes, node=texts)


def in_front(frame: pd.DataFrame, **columns: Any) -> pd.DataFrame:
    """Adds columns, and renames any that have their names as kith's own graph files do."""
    frame = frame.rename(columns=lambda name: f"given {name}" if str(name).lower() in columns else name)
    return pd.concat([pd.DataFrame(columns), frame], axis=1)


def to_numpy(value: Any) -> Any:
    if is_a(value, "torch", "Tensor"):
        value = value.detach().cpu().to_dense()
        return (value.float() if value.is_floating_point() and value.element_size() < 4 else value).numpy()
    return np.asarray(value)


def sparse_arrays(prefix: str, shape: tuple[int, ...], rows: Any, cols: Any, data: Any) -> Arrays:
    return {prefix + "shape": shape, prefix + "row": rows, prefix + "col": cols, prefix + "data": data}


def matrix_arrays(matrix: Any, prefix: str = "") -> Arrays:
    entries = matrix.tocsr().tocoo()  # by way of CSR, which adds up repeats
    return sparse_arrays(prefix, entries.shape, entries.row, entries.col, entries.data)


def feature_arrays(features: Any) -> Arrays:
    """Counts of words are sparse features even where they come as a dense array, as PyG's do."""
    if is_sparse(features):
        return matrix_arrays(features, "attr_")
    x = to_numpy(features)
    x = x.reshape(len(x), -1)
    if x.shape[1] > 32 and np.count_nonzero(x) < x.size / 2 and x.min() >= 0:  # kith's rule for a wide table
        rows, cols = x.nonzero()
        return sparse_arrays("attr_", x.shape, rows, cols, x[rows, cols])
    return {"x": x}


def geometric_arrays(data: Any) -> Arrays:
    """Gives the links, features, labels and masks of PyTorch Geometric's Data."""
    if data.edge_index is None:
        raise TypeError("the Data has no edge_index")
    names = ("edge_index", "edge_weight", "y", "train_mask", "val_mask", "test_mask")
    arrays = {name: to_numpy(data[name]) for name in names if name in data}
    if "y" in arrays and arrays["y"].shape[:1] != (data.num_nodes,):  # it labels the whole graph
        del arrays["y"]
    return arrays | {"ids": np.arange(data.num_nodes)} | ({} if data.x is None else feature_arrays(data.x))


def pairs_frame(pairs: Any, key: str, value: str) -> pd.DataFrame:
    """Gives a row for each item of a mapping or a Series, and for each of an item's values if it is a list or a set."""
    items: Iterable[tuple[Any, Any]] = pairs.items()
    rows = [(k, v) for k, values in items for v in (values if isinstance(values, list | set) else [values])]
    return pd.DataFrame(rows, columns=[key, value], dtype=object).dropna()


def is_mapping(value: Any) -> bool:
    return isinstance(value, Mapping | pd.Series)
