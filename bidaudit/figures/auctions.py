"""Figures of concentration and dependence in a repeated auction."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from math import ceil
from string import ascii_uppercase
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from analytics.arrays import Floats
from bidaudit.figures.style import GREY, INK, canvas

TICKS = 5
MARKED_DAYS = 24
UNSCORED = "#C9C9C9"


def hhi_by_day(lines: Mapping[str, Mapping[date, float]], incomplete: Collection[date]) -> Figure:
    """Lines break at missing days, and a long gap is drawn short.

    A line's look follows from its place, even after an empty one. The first is broad, to show under the others.
    """
    days = sorted({day for line in lines.values() for day in line})
    gaps = np.diff([day.toordinal() for day in days])
    longest = max(3, len(days) // 15)
    at = np.cumsum([0, *np.minimum(gaps, longest)])
    steps = np.arange(at[-1] + 1)
    with canvas(4.1) as figure:
        axes = figure.subplots()
        for place, (name, line) in enumerate(lines.items()):
            hhi = np.full(len(steps), np.nan)
            hhi[at] = [line.get(day, np.nan) for day in days]
            is_alone = np.isnan(np.r_[np.nan, hhi[:-1]]) & np.isnan(np.r_[hhi[1:], np.nan])
            is_marked = is_alone | (steps % ceil(len(steps) / MARKED_DAYS) == 0)
            [drawn] = axes.plot(steps, hhi, label=name if line else None, markevery=is_marked)
            if place:
                drawn.set(linewidth=1.2, markersize=4, markerfacecolor="none")
            else:
                drawn.set(
                    linewidth=3 if len(days) < 90 else 2, markersize=8 if len(days) < MARKED_DAYS else 5
                )
        band: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "linewidth": 0, "zorder": 0}
        if partial := [(x - 0.5, 1) for x, day in zip(at, days, strict=True) if day in incomplete]:
            axes.broken_barh(
                partial, (0, 0.035), color=GREY, antialiased=False, label="Incomplete day", **band
            )
        if cut := [(x + 0.5, longest - 1) for x in at[:-1][gaps > longest]]:
            axes.broken_barh(cut, (0, 1), color="#F0F0F0", label="Gap, drawn short", **band)
        ticks = np.unique(np.abs(at[:, None] - steps[:: -ceil(len(steps) / TICKS)]).argmin(axis=0))
        axes.set_xticks(at[ticks], [f"{days[i].day} {days[i]:%b\n%Y}" for i in ticks])
        axes.set(
            ylabel="HHI",
            ylim=(0, 1.12 * max(max(line.values(), default=0) for line in lines.values())),
            xlim=(-0.5, at[-1] + 0.5),
        )
        axes.locator_params("y", nbins=6)
        axes.grid(False, axis="x")
        figure.legend(loc="outside lower center", ncols=2, handlelength=2.6)
    return figure


def heat_map(correlations: Floats, operators: Sequence[str], sizes: Sequence[int]) -> Figure:
    """Each operator has a band of the same width, which its `sizes` bidders share. NaN is not scored."""
    count = len(operators)
    edges = np.array([*(i + j / size for i, size in enumerate(sizes) for j in range(size)), count])
    colours = matplotlib.colormaps["RdBu_r"].with_extremes(bad=UNSCORED)
    with canvas(4.9) as figure:
        axes = figure.subplots()
        mesh = axes.pcolormesh(edges, edges, correlations, cmap=colours, vmin=-1, vmax=1, rasterized=True)
        for between in range(1, count):
            axes.axhline(between, color=GREY, linewidth=0.4, marker="")
            axes.axvline(between, color=GREY, linewidth=0.4, marker="")
        middles, letters = np.arange(count) + 0.5, list(ascii_uppercase[:count])
        axes.set_yticks(
            middles, [f"{name} ({a})" for name, a in zip(operators, letters, strict=True)], fontsize=10
        )
        axes.set_xticks(middles, letters, fontsize=10)
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        axes.invert_yaxis()
        axes.grid(False)
        axes.spines[:].set_visible(True)
        scale = figure.colorbar(mesh, location="bottom", aspect=35, pad=0.03, ticks=[-1, -0.5, 0, 0.5, 1])
        scale.set_label("Correlation of unexplained bids")
    return figure


def floor_by_rounds(rounds: Sequence[int], observed: Sequence[float], null: Sequence[float]) -> Figure:
    with canvas(3.2) as figure:
        axes = figure.subplots()
        axes.plot(rounds, observed, label="Observed")
        axes.plot(rounds, null, label="Chance alone", color=INK, linestyle="--", marker="s")
        axes.set(xscale="log", xlabel="Rounds per pair", ylabel="Floor")
        axes.set_xticks(rounds, [f"{count:,}" for count in rounds])
        axes.minorticks_off()
        axes.set_ylim(min(0, *observed), 1.15 * max(*observed, *null))
        figure.legend(loc="outside lower center", ncols=2)
    return figure
