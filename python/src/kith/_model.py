"""A fitted model, held open by a child process."""

import contextlib
import copy
from collections.abc import Hashable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from kith._display import Explorer, Figure, StrPath
from kith._ids import Types, as_integers
from kith._inputs import Inputs
from kith._session import Reply, Session
from kith._tables import is_frame, pairs_frame

SCREEN_DPI = 130


def sets(members: pd.DataFrame) -> list[set[Hashable]]:
    """Gives a table of node and community as the sets that NetworkX takes, largest first.

    A node that is in no community has a set of its own, since NetworkX wants every node in one.
    """
    key = "community_id" if "community_id" in members else "community"
    groups = [set(nodes.tolist()) for _, nodes in members.groupby(key, sort=False)["node"]]
    return sorted(groups, key=len, reverse=True) + [{node} for node in members["node"][members[key].isna()].tolist()]


class Model(contextlib.AbstractContextManager["Model"]):
    """A graph with its communities, from kith.fit or kith.open.

    Each method runs a command of kith, and takes its flags as options. In a notebook, a model shows as the explorer.
    Its process and its files end with close, a with block, its last reference or Python itself.
    """

    summary: dict[str, Any]
    """What `kith fit --json` gives; for a model that was not just fitted, what `kith export --json` does."""

    def __init__(self, session: Session, path: str, types: Types, summary: dict[str, Any]) -> None:
        self._session, self._path, self._types, self.summary = session, path, types, summary

    def communities(self, level: int | None = None, **options: Any) -> pd.DataFrame:
        """Gives a row for each community, of every level unless told."""
        return self._table("communities", [], options | {"level": level})

    def members(self, level: int | None = None, **options: Any) -> pd.DataFrame:
        """Gives a row for each node, in the order in which they came, at level 1 unless told."""
        return self._types.frame(self._run("export", [], options | {"level": level, "output": "-"}).table)

    def sets(self, level: int | None = None) -> list[set[Hashable]]:
        """Gives the communities as the list of sets that NetworkX's functions take."""
        return sets(self.members(level))

    def search(self, query: str = "", **options: Any) -> pd.DataFrame:
        """Gives a row for each member of the communities that lead on a topic; community is the rank."""
        return self._table("search", [query], options)

    def trends(self, query: str | None = None, **options: Any) -> pd.DataFrame:
        """Gives each community's activity by period."""
        return self._table("trends", [query] if query else [], options)

    def embeddings(self) -> npt.NDArray[np.float32]:
        """Gives a row for each node, in the order of members."""
        with Inputs(self._session) as files:
            self._run("export", [], {"embeddings": True, "output": (path := files.path("embeddings.npy"))})
            return np.load(path)

    def predict(self, links: Any, nodes: Any = None, seeds: Any = None, **options: Any) -> pd.DataFrame:
        """Places the nodes of a grown or new graph, without training, and gives them as members does."""
        with Inputs(self._session, self._next_types()) as data:
            data.add_data(links, nodes, seeds, options)
            reply = self._session.run("predict", [self._path, *data.args], data.options | {"output": "-"})
            return data.types.frame(reply.table)

    def extend(self, links: Any, nodes: Any = None, seeds: Any = None, **options: Any) -> "Model":
        """Is predict, but gives a new model in which the new nodes and words can be searched."""
        with making() as (session, path), Inputs(session, self._next_types()) as data:
            data.add_data(links, nodes, seeds, options)
            summary = session.run_for_json("predict", [self._path, *data.args], data.options | {"output": path})
            return Model(session, path, data.types, summary)

    def rename(self, names: Mapping[Any, str] | pd.DataFrame) -> "Model":
        """Gives a new model with other names for some communities, such as {"3.2": "Amateur radio"}."""
        with making() as (session, path), Inputs(session) as files:
            files.add_options({"names": names if is_frame(names) else pairs_frame(names, "id", "name").astype(str)})
            session.run("communities", [self._path], files.options | {"output": path})
            return Model(session, path, self._types, self.summary)

    def save(self, path: StrPath) -> None:
        """Writes the model as a .kith file, for kith.open and the command line."""
        self._run("copy", [], {"output": path})

    def export(self, path: StrPath, **options: Any) -> None:
        """Writes the members to a file: a table, or a graph for Gephi as .gexf or .graphml."""
        self._run("export", [], options | {"output": path})

    def explore(self, *queries: str, height: int = 640, **options: Any) -> Explorer:
        """Gives the explorer, with the results of the queries."""
        with Inputs(self._session) as files:
            self._run(
                "report", list(queries), {"title": "Communities", **options, "output": (path := files.path("a.html"))}
            )
            return Explorer(Path(path).read_text(encoding="utf-8"), height)

    def plot(self, kind: str = "network", **options: Any) -> Figure:
        """Draws one of the kinds of figure that `kith plot --help` lists."""
        with Inputs(self._session) as files:
            self._run(f"plot {kind}", [], {"dpi": SCREEN_DPI, **options, "output": (png := files.path("figure.png"))})
            return Figure(
                Path(png).read_bytes(), lambda path: self._run(f"plot {kind}", [], options | {"output": path})
            )

    def close(self) -> None:
        """Ends the model's process and removes its files. What was saved stays."""
        self._session.close()

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<kith.Model of {self.summary['communities']:,} communities>"

    def _repr_html_(self) -> str:
        return self.explore(quiet=True)._repr_html_()

    def __reduce__(self) -> Any:
        raise TypeError("a kith model cannot be pickled; use save and kith.open")

    def _run(self, command: str, args: list[str], options: Mapping[str, Any]) -> Reply:
        with Inputs(self._session, self._types) as inputs:
            inputs.add_options(options)
            return self._session.run(command, [self._path, *args], inputs.options)

    def _table(self, command: str, args: list[str], options: Mapping[str, Any]) -> pd.DataFrame:
        table = self._run(command, args, {**options, "output": "-"}).table
        if self._types.integers is None and "node" in table.column_names:  # its nodes may be only some
            self._types.integers = as_integers(self._run("export", [], {"output": "-"}).table["node"]) is not None
        return self._types.frame(table)

    def _next_types(self) -> Types:
        types = Types()
        types.labels = copy.deepcopy(self._types.labels)
        return types


@contextlib.contextmanager
def making() -> Iterator[tuple[Session, str]]:
    """Gives a session and the path for its model. The session ends unless the block succeeds."""
    session = Session()
    try:
        yield session, session.path("model.kith")
        session.restart()  # the work's memory is not needed for searches
    except BaseException:
        session.close()
        raise
