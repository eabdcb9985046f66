"""Figures of the papers' simulations. Lines are ours; hollow rings are the published values."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analytics.arrays import Floats
from bidaudit.figures.style import BLUE, GREY, INK, VERMILION, canvas

SHOWN_ROUNDS = 600


def construction(series: Mapping[float, Sequence[Floats]]) -> Figure:
    """The weakest and the strongest coupling: one member's law above, both members' bids below."""
    shown = sorted({min(series), max(series)})
    low, high = np.quantile(series[shown[0]][0], [0.002, 0.99])
    with canvas(5) as figure:
        figure.suptitle("Each member's law stays; only the pair changes", x=0.02, ha="left")
        grid = figure.subplots(2, len(shown), sharex=True, sharey="row", squeeze=False, height_ratios=[1, 2])
        for (above, below), coupling in zip(grid.T, shown, strict=True):
            first, second = series[coupling]
            above.hist(first, bins=40, range=(low, high), density=True, color=BLUE)
            above.set_title(f"Coupling {coupling:g}", weight="normal")
            below.scatter(first[:SHOWN_ROUNDS], second[:SHOWN_ROUNDS], s=6, color=BLUE, alpha=0.6)
            below.set(xlabel="First member's bid", xlim=(low, high), ylim=(low, high))
        grid[0, 0].set_ylabel("Density")
        grid[1, 0].set_ylabel("Second member's bid")
    return figure


def power(rows: pl.DataFrame) -> Figure:
    with canvas(5.2) as figure:
        pairwise, marginal = figure.subplots(2, sharex=True, sharey=True)
        for axes, column in ((pairwise, "pairwise_test"), (marginal, "marginal_battery")):
            _lines(axes, rows, "coupling", column, ["rounds"], "{:,} rounds".format)
            axes.set_ylabel("Rejection rate")
        marginal.axhline(0.05, color=GREY, linewidth=1, label="Size, 0.05")
        pairwise.set_title("A test of the pair finds the coupling")
        marginal.set(title="Tests of one bidder never do", xlabel="Coupling")
        marginal.legend()
    return figure


def surplus(rows: pl.DataFrame) -> Figure:
    at = np.arange(rows.height)
    with canvas(1.9 + 0.4 * rows.height) as figure:
        axes = figure.subplots()
        axes.barh(at - 0.18, rows["coalition_gain"], 0.36, color=BLUE, label="Coalition")
        axes.barh(
            at + 0.18,
            rows["seller_gain"],
            0.36,
            color=VERMILION,
            hatch="///",
            hatchcolor="white",
            label="Seller",
        )
        if "coalition_gain_paper" in rows:
            _rings(
                axes, [*rows["coalition_gain_paper"], *rows["seller_gain_paper"]], [*at - 0.18, *at + 0.18]
            )
        axes.set_yticks(at, [f"{m} + {o}, sigma {s:g}" for m, o, s in rows[:, :3].rows()])
        axes.set(title="Who gains from the coupling", xlabel="Change per round", ylabel="Members + outsiders")
        axes.invert_yaxis()
        axes.locator_params(axis="x", nbins=5)
        figure.legend(loc="outside lower center", ncols=3)
    return figure


def process(rows: pl.DataFrame) -> Figure:
    with canvas(4.2) as figure:
        axes = figure.subplots()
        _lines(axes, rows, "persistence", "lag_1", ["coupling"], "Coupling {:g}".format)
        axes.set(xlabel="Persistence of the shared draw", ylabel="Lag-1 autocorrelation")
        axes.set_title("Only a persistent draw leaves a trace")
        axes.legend()
    return figure


def best_response(rows: pl.DataFrame) -> Figure:
    with canvas() as figure:
        axes = figure.subplots()
        _lines(axes, rows, "coupling", "loading", [], "Best response".format)
        axes.plot([0, 1], [0, 0.5], marker="", label="Theory: half the coupling")
        axes.plot([0, 1], [1, 1], marker="", label="The construction")
        axes.set(xlabel="Coupling", ylabel="Loading on own noise")
        axes.set_title("Coupled bidding is no best response")
        axes.legend(loc="center left", bbox_to_anchor=(0, 0.64))
    return figure


def regret(rows: pl.DataFrame) -> Figure:
    def name(members: int, outsiders: int, sigma: float, shape: float, bins: str) -> str:
        values = "" if shape == 1 else f", Beta({shape:g}, {shape:g})"
        return f"{members} + {outsiders}, sigma {sigma:g}{values}{', kNN' if bins == 'kNN' else ''}"

    with canvas(5.4) as figure:
        axes = figure.subplots()
        _lines(axes, rows, "coupling", "excess", rows.columns[:5], name)
        axes.set(title="Excess regret over competitive bidding", xlabel="Coupling", ylabel="Regret per round")
        figure.legend(loc="outside lower center", ncols=2, title="Members + outsiders")
    return figure


def inflation(rows: pl.DataFrame) -> Figure:
    with canvas(4.2) as figure:
        axes = figure.subplots()
        _lines(axes, rows, "cv", "raw_auc", ["base_rate"], "Base rate {:g}".format)
        axes.set(xlabel="Coefficient of variation of tenders per firm", ylabel="Raw AUC", ylim=(0.5, 1))
        axes.set_title("What bidding often scores by itself")
        axes.legend()
    return figure


def _lines(axes: Axes, rows: pl.DataFrame, x: str, y: str, by: list[str], name: Callable[..., str]) -> None:
    for key, line in rows.group_by(by, maintain_order=True) if by else [((), rows)]:
        axes.plot(*line.sort(x).select(x, y), label=name(*key))
    if f"{y}_paper" in rows:
        _rings(axes, rows[x], rows[f"{y}_paper"])


def _rings(axes: Axes, x: Any, y: Any) -> None:
    axes.scatter(x, y, s=70, facecolors="none", edgecolors=INK, linewidths=0.9, zorder=3, label="Paper")
