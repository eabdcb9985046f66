"""Figures of a cartel screen's audit."""

from collections.abc import Sequence

import matplotlib
import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bidaudit.figures import theory
from bidaudit.figures.marks import MUTED
from bidaudit.figures.style import BLUE, INK, STYLE, canvas


def null_distribution(draws: Sequence[float], observed: float) -> Figure:
    with canvas(2.9) as figure:
        axes = figure.subplots()
        axes.hist(draws, bins=30, color=MUTED, histtype="stepfilled", label="Chance")
        high = np.quantile(draws, 0.95)
        axes.axvline(high, color=INK, linestyle=":", linewidth=1.2, label="Its 95th percentile")
        axes.axvline(observed, color=BLUE, linewidth=2.4, label=f"The screen, {observed:.2f}")
        axes.set(xlabel="AUC among firms with equal opportunity", ylabel="How often", yticks=[])
        axes.locator_params("x", nbins=6)
        figure.legend(loc="outside lower center", ncols=3, columnspacing=1.2, handlelength=1.5)
    return figure


def frontier(rows: pl.DataFrame) -> Figure:
    """Recall against both costs, from the rows of `audits.cost_recall` that are not reranked."""
    costs = {"firm_reduction": "Candidates looked into", "bid_row_reduction": "Their bids opened"}
    with canvas(2.9) as figure:
        panels = figure.subplots(1, 2, sharex=True, sharey=True)
        for axes, (saved, cost) in zip(panels, costs.items(), strict=True):
            for gate_by, name, colour in (("screen", "By the screen", BLUE), ("random", "At random", INK)):
                line = rows.filter(gate_by=gate_by).sort("gate")
                axes.plot(
                    [0, *(1 - line[saved])],
                    [0, *line["recall"]],
                    markevery=slice(1, None),
                    color=colour,
                    label=name,
                )
            axes.set(xlabel=cost, xticks=[0, 0.5, 1])
            axes.xaxis.set_major_formatter(PercentFormatter(1))
        panels[0].set_ylabel("Cobidders found")
        panels[0].yaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(handles=panels[0].lines, loc="outside lower center", ncols=2)
    return figure


def inflation(rows: pl.DataFrame, cv: float) -> Figure:
    """Every other base rate of `audits.inflation_surface`, and the market: a point, or without anchors a line."""
    grid = rows.filter(~pl.col("is_market")).sort("base_rate", "cv")
    figure = theory.inflation(grid.filter(pl.col("base_rate").rank("dense") % 2 == 1))
    with matplotlib.rc_context(STYLE):
        [axes] = figure.axes
        for auc in rows.filter("is_market")["raw_auc"]:
            axes.scatter(
                cv,
                auc,
                260,
                INK,
                marker="*",
                edgecolors="white",
                zorder=4,
                clip_on=False,
                label="This market",
            )
        if not rows["is_market"].any():
            axes.axvline(cv, color=INK, linewidth=1.2, marker="", label="This market")
        axes.set_title("")
        axes.legend(loc="lower right")
    return figure
