"""Find the communities that matter in a network.

    model = kith.fit(links, nodes)
    model.communities()
    model.search("machine learning")

Options are the flags of the kith command, with _ for -.
"""

from importlib.metadata import version

from kith._commands import fit, info, open, overlap
from kith._display import Explorer, Figure
from kith._model import Model, sets
from kith._session import KithError, KithWarning, UsageError

__version__ = version("kith")
__all__ = [
    "Explorer",
    "Figure",
    "KithError",
    "KithWarning",
    "Model",
    "UsageError",
    "fit",
    "info",
    "open",
    "overlap",
    "sets",
]
