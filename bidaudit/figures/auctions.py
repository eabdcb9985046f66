"""Figures of dependence in a repeated auction."""

from collections.abc import Sequence
from string import ascii_uppercase

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from analytics.arrays import Floats
from bidaudit.figures.style import GREY, INK, canvas

UNSCORED = "#C9C9C9"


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
