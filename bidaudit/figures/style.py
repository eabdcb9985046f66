"""One look for every figure: safe for colour-blind readers, and legible on a phone and in print."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's palette. Each colour has its own dash and marker too, so that none is needed to read a line.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
INK, GREY = "#1A1A1A", "#6B6B6B"
COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK, GREY)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
DASHES = ("-", "--", "-.", ":") * 2
WIDTH_INCHES = 5.6  # 11-point text stays readable when this is shrunk to a phone's width

STYLE: dict[Any, Any] = {
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=COLOURS, linestyle=DASHES, marker=MARKERS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 12,
    "axes.titleweight": "bold",
    "figure.titlesize": 12,
    "figure.titleweight": "bold",
    "font.size": 11,
    "grid.color": "#E4E4E4",
    "image.cmap": "cividis",
    "legend.fontsize": 10,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
    "text.color": INK,
    "text.parse_math": False,  # a $ in a user's text stays a $
    "svg.hashsalt": "bidaudit",
}


def percent_tick(share: float, _: object) -> str:
    return f"{100 * share:zg}%"


@contextmanager
def canvas(height_inches: float = 3.8) -> Iterator[Figure]:
    """A figure to draw on inside the block. It needs no display and leaves the user's own style alone."""
    with matplotlib.rc_context(STYLE):
        yield Figure((WIDTH_INCHES, height_inches), layout="constrained")


def save(figure: Figure, path: Path) -> None:
    """In the format that the file's name ends with."""
    with matplotlib.rc_context(STYLE):
        figure.savefig(path, dpi=200)
