"""The figures of a dossier. Its own contests are vermilion, and the rest of the market is grey."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from analytics.arrays import Floats, Ints
from bidaudit.figures.marks import MUTED, labelled_rows, row_inches
from bidaudit.figures.style import INK, VERMILION, canvas, percent_tick

FEWEST_BINS, MOST_BINS = 8, 20
MOST_DOTS = 3_000


def distributions(
    own: Floats, rest: Floats, sides: tuple[str, str], axis: str, start: float | None = None
) -> Figure:
    """Two histograms as shares of their own totals. The scale leaves out the far tails."""
    ends = np.array([np.quantile(values, [0.02, 0.95]) for values in (own, rest) if len(values)])
    low, high = (ends[:, 0].min(), ends[:, 1].max()) if start is None else (start, ends[0, 1])
    edges = np.linspace(low, max(high, low + 1e-4), 1 + np.clip(len(own) // 4, FEWEST_BINS, MOST_BINS))
    with canvas(3.4) as figure:
        axes = figure.subplots()
        if len(rest):
            shares = np.histogram(rest, edges)[0] / len(rest)
            axes.stairs(shares, edges, fill=True, color=MUTED, label=sides[1])
        shares = np.histogram(own, edges)[0] / len(own)
        axes.stairs(shares, edges, color=VERMILION, linewidth=2.2, linestyle="-", label=sides[0])
        axes.set(xlabel=axis, ylabel="How often", xmargin=0.01)
        for scale in (axes.xaxis, axes.yaxis):
            scale.set_major_formatter(percent_tick)
        axes.locator_params(nbins=5)
        figure.legend(loc="outside lower center", ncols=2)
    return figure


def meetings(counts: Ints, firms: Sequence[str], named: int) -> Figure:
    letters = list(ascii_uppercase[: len(firms)])
    with canvas(0.6 + row_inches(firms) * len(firms)) as figure:
        axes = labelled_rows(
            figure, [f"{firm} ({letter})" for firm, letter in zip(firms, letters, strict=True)], named
        )
        places = np.arange(len(firms))
        axes.pcolormesh(
            places, places, counts, cmap="Oranges", vmin=0, vmax=1.5 * counts.max(), edgecolor="white"
        )
        for (row, column), count in np.ndenumerate(counts):
            if row != column:
                axes.text(column, row, f"{count:,}", ha="center", va="center", fontsize=9)
        axes.set_xticks(places, letters)
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        axes.grid(False)
        axes.spines[:].set_visible(False)
    return figure


def wins(bids: Sequence[pl.DataFrame], firms: Sequence[str], named: int) -> Figure:
    """Each firm's bids, which have a `date` and say whether they `won`."""
    rows = pl.concat(own.select("date", "won", row=at) for at, own in enumerate(bids)).unique().sort(pl.all())
    with canvas(0.9 + row_inches(firms) * len(firms)) as figure:
        axes = labelled_rows(figure, firms, named)
        for won, label, marker, colour in ((False, "Lost", "|", MUTED), (True, "Won", "o", VERMILION)):
            days = rows.filter(won=won)
            axes.plot(days["date"], days["row"], marker, color=colour, label=label, rasterized=True)
        _date_axis(axes)
        figure.legend(loc="outside lower center", ncols=2)
    return figure


def over_time(
    own: pl.DataFrame, rest: pl.DataFrame, measures: Mapping[str, str], sides: tuple[str, str]
) -> Figure:
    """A panel for each measure, which is a share, with a dot for each contest or for an even sample of them."""
    with canvas(1 + 1.6 * len(measures)) as figure:
        panels = figure.subplots(len(measures), sharex=True, squeeze=False)[:, 0]
        for axes, (measure, title) in zip(panels, measures.items(), strict=True):
            ends = []
            for rows, label, colour in ((rest, sides[1], MUTED), (own, sides[0], VERMILION)):
                dots = rows.select("date", measure).drop_nulls().filter(pl.col(measure).is_finite())
                if dots.height:
                    ends += np.quantile(dots[measure], [0.01, 0.99]).tolist()
                    dots = dots.gather_every(1 + dots.height // MOST_DOTS)
                    axes.plot(*dots, "o", color=colour, markersize=2.5, label=label, rasterized=True)
            if ends and (pad := 0.08 * (max(ends) - min(ends))):
                axes.set_ylim(min(ends) - pad, max(ends) + pad)
            axes.set_title(title, fontsize=11, fontweight="normal", color=INK)
            axes.yaxis.set_major_formatter(percent_tick)
            axes.locator_params("y", nbins=4)
        _date_axis(panels[-1])
        figure.legend(
            *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, markerscale=2
        )
    return figure


def _date_axis(axes: Axes) -> None:
    ticks = AutoDateLocator(minticks=2, maxticks=6)
    axes.xaxis.set(major_locator=ticks, major_formatter=ConciseDateFormatter(ticks))
