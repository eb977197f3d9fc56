"""The commands that start from data or a file."""

import contextlib
from typing import Any

import pandas as pd

from kith._display import StrPath
from kith._ids import Types
from kith._inputs import Inputs
from kith._model import Model, making
from kith._session import KithError, Session


def fit(links: Any, nodes: Any = None, seeds: Any = None, **options: Any) -> Model:
    """Learns the communities of a graph.

    links is a path or a list of them, a pandas or Polars frame, a list of pairs, a NetworkX or igraph graph,
    a SciPy or NumPy matrix, or PyTorch Geometric's Data.

    nodes is a path or a frame with a row of attributes for each node.

    seeds are known members: a path, a frame of node and label, a mapping or Series of nodes to labels, an array
    with a label or -1 for each node, or False to leave out those that the data has.

    options are the flags of `kith fit`, such as communities=12 or ignore=["email"]. features may be a matrix.
    """
    with making() as (session, path), Inputs(session) as data:
        data.add_data(links, nodes, seeds, options)
        return Model(session, path, data.types, session.run_for_json("fit", data.args, data.options | {"output": path}))


def open(path: StrPath) -> Model:
    """Opens a copy of a saved model, so the file may be replaced meanwhile."""
    with making() as (session, copy):
        session.run("copy", [path], {"output": copy})
        try:
            summary = session.run_for_json("export", [copy], {})
        except KithError as error:
            raise KithError(str(error).replace("model", str(path), 1)) from None  # which named the copy
        return Model(session, copy, Types(text=summary.pop("text_ids", False)), summary)


def overlap(links: Any, nodes: Any = None, seeds: Any = None, **options: Any) -> pd.DataFrame:
    """Finds who belongs to several communities, and gives a row for each membership.

    It takes data as fit does, and the flags of `kith overlap`. kith.sets turns the result into sets.
    """
    with contextlib.closing(Session()) as session, Inputs(session) as data:
        data.add_data(links, nodes, seeds, options)
        return data.types.frame(session.run("overlap", data.args, data.options | {"output": "-"}).table)


def info(links: Any, nodes: Any = None, seeds: Any = None, **options: Any) -> dict[str, Any]:
    """Says what kith reads from data that is given as for fit, as `kith info --json` does."""
    with contextlib.closing(Session()) as session, Inputs(session) as data:
        data.add_data(links, nodes, seeds, options)
        return session.run_for_json("info", data.args, data.options)
