"""What shows in a terminal or a notebook."""

import html
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

StrPath = str | os.PathLike[str]


class Progress:
    """One line on stderr, where someone is watching, that leaves nothing behind."""

    BAR = 30

    def __init__(self) -> None:
        self.width = 0

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self.width:
            print("\r" + " " * self.width, end="\r", file=sys.stderr, flush=True)

    def show(self, stage: str, done: int, total: int) -> None:
        if "ipykernel" not in sys.modules and not (sys.stderr and sys.stderr.isatty()):
            return
        line = f"{stage} [{'=' * (self.BAR * done // total):{self.BAR}}] {done / total:4.0%}" if total else stage
        self.width = max(self.width, len(line))
        print("\r" + line.ljust(self.width), end="", file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Explorer:
    """The explorer as one page, which shows in a notebook cell and needs no server."""

    html: str = field(repr=False)
    height: int

    def _repr_html_(self) -> str:
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)  # or its links lead to the notebook
        # The sandbox keeps the page, and the text in it, away from the notebook.
        return (
            f'<iframe title="kith explorer" sandbox="allow-scripts allow-forms allow-downloads" '
            f'style="width:100%;height:{self.height:d}px;border:0" srcdoc="{html.escape(page)}"></iframe>'
        )

    def save(self, path: StrPath) -> None:
        """Writes the page as an HTML file."""
        Path(path).write_text(self.html, encoding="utf-8")


@dataclass(frozen=True)
class Figure:
    """A figure, which shows in a notebook cell."""

    png: bytes = field(repr=False)
    _draw: Callable[[StrPath], object] = field(repr=False)

    def _repr_png_(self) -> bytes:
        return self.png

    def save(self, path: StrPath) -> None:
        """Draws it again for print, as SVG, PNG or PDF. Its model must still be open."""
        self._draw(path)
