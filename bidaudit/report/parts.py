"""What the page is made of. All text in these is plain; the template escapes it."""

import base64
import io
import warnings
from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

import matplotlib
from matplotlib.figure import Figure

from bidaudit.figures.style import STYLE


class NotShown(Exception):
    """There is nothing to draw. The message is the reason that readers see in its place."""


class Picture(NamedTuple):
    """`alt` gives the main figures to those who cannot see it."""

    svg_base64: str
    alt: str
    caption: str


class Noted(NamedTuple):
    """A cell with a smaller line under its text."""

    text: str
    note: str | None


Cell = str | Noted


class Table(NamedTuple):
    """The columns at `numbers` are set to the right. Rows past `shown` are folded away."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    numbers: range = range(0)
    shown: int = 15


Makers = dict[str, Callable[[], Picture | Table]]


class Exhibit(NamedTuple):
    title: str
    picture: Picture | None = None
    table: Table | None = None
    missing: str | None = None


class Section(NamedTuple):
    title: str
    lead: str
    exhibits: Sequence[Exhibit]


def section(title: str, lead: str, makers: Makers) -> Section:
    """Each title's exhibit, or why there is none. Neighbours that lack the same thing say so once."""
    exhibits: list[Exhibit] = []
    for name, make in makers.items():
        try:
            made = make()
        except NotShown as reason:
            if exhibits and exhibits[-1].missing == str(reason):
                name = f"{exhibits.pop().title} · {name}"
            exhibits.append(Exhibit(name, missing=str(reason)))
        else:
            exhibits.append(Exhibit(name, made) if isinstance(made, Picture) else Exhibit(name, table=made))
    return Section(title, lead, exhibits)


def picture(figure: Figure, alt: str, caption: str) -> Picture:
    """Text stays text in the SVG, so the reader's own fonts draw the scripts that matplotlib's lacks."""
    svg = io.BytesIO()
    with matplotlib.rc_context(STYLE | {"svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(svg, format="svg", dpi=200, metadata={"Date": None, "Creator": None})
    return Picture(base64.b64encode(svg.getvalue()).decode(), alt, caption)


def on_day(day: date) -> str:
    """A date that no line break splits."""
    return f"{day.day}\u00a0{day:%b\u00a0%Y}"
