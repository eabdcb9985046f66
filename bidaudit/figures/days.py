"""Named lines over days."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from math import ceil
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from bidaudit.figures.style import GREY, canvas, percent_tick

TICKS = 5
MARKED_DAYS = 24


def by_day(
    lines: Sequence[tuple[str, Mapping[date, float]]], incomplete: Collection[date], axis: str, number: str
) -> Figure:
    """Lines break at missing days, and a long gap is drawn short.

    A line's look follows from its place, even after an empty one. The first is broad, to show under the others.
    """
    days = sorted({day for _, line in lines for day in line})
    gaps = np.diff([day.toordinal() for day in days])
    longest = max(3, len(days) // 15)
    at = np.cumsum([0, *np.minimum(gaps, longest)])
    steps = np.arange(at[-1] + 1)
    with canvas(4.1) as figure:
        axes = figure.subplots()
        legend: list[tuple[Artist, str]] = []
        for place, (name, line) in enumerate(lines):
            values = np.full(len(steps), np.nan)
            values[at] = [line.get(day, np.nan) for day in days]
            is_alone = np.isnan(np.r_[np.nan, values[:-1]]) & np.isnan(np.r_[values[1:], np.nan])
            is_marked = is_alone | (steps % ceil(len(steps) / MARKED_DAYS) == 0)
            [drawn] = axes.plot(steps, values, markevery=is_marked)
            if line and len(lines) > 1:
                legend.append((drawn, name))
            if place:
                drawn.set(linewidth=1.2, markersize=4, markerfacecolor="none")
            else:
                drawn.set(
                    linewidth=3 if len(days) < 90 else 2, markersize=8 if len(days) < MARKED_DAYS else 5
                )
        band: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "linewidth": 0, "zorder": 0}
        if partial := [(x - 0.5, 1) for x, day in zip(at, days, strict=True) if day in incomplete]:
            marks = axes.broken_barh(partial, (0, 0.035), color=GREY, antialiased=False, **band)
            legend.append((marks, "Incomplete day"))
        if cut := [(x + 0.5, longest - 1) for x in at[:-1][gaps > longest]]:
            legend.append((axes.broken_barh(cut, (0, 1), color="#F0F0F0", **band), "Gap, drawn short"))
        ticks = np.unique(np.abs(at[:, None] - steps[:: -ceil(len(steps) / TICKS)]).argmin(axis=0))
        axes.set_xticks(at[ticks], [f"{days[i].day} {days[i]:%b\n%Y}" for i in ticks])
        ends = [0, *(1.12 * value for _, line in lines for value in line.values())]
        axes.set(ylabel=axis, ylim=(min(ends), max(ends) or 1), xlim=(-0.5, at[-1] + 0.5))
        if "%" in number:
            axes.yaxis.set_major_formatter(percent_tick)
        axes.locator_params("y", nbins=6)
        axes.grid(False, axis="x")
        if legend:
            figure.legend(*zip(*legend, strict=True), loc="outside lower center", ncols=2, handlelength=2.6)
    return figure
