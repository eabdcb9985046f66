"""A dominant case and known exit hazards, planted in a simulated procurement market for the audits to find."""

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.screening.flag import threshold
from analytics.simulate.planted import IS_LOSER, ITEM
from analytics.simulate.procurement import SimulatedMarket


def with_dominant_case(market: SimulatedMarket, rng: Generator) -> SimulatedMarket:
    """Half of the anchors form the case `dominant`, and the only screen, `one_case`, knows it alone."""
    place = pl.int_range(pl.len())
    anchors = market.anchors.with_columns(
        case=pl.when(place % 2 == 0).then(pl.lit("dominant")).otherwise("case")
    )
    members = anchors.filter(case="dominant")["firm"].implode()
    firms = (
        market.tenders.with_columns(met=pl.col("firm").is_in(members).any().over(ITEM))
        .group_by("firm")
        .agg(pl.any("met"))
        .sort("firm")
    )
    scores = firms.select("firm", one_case=3 * pl.col("met") + pl.Series(rng.normal(size=firms.height)))
    return SimulatedMarket(market.tenders, anchors, scores)


def with_exit_hazard(
    market: SimulatedMarket, rng: Generator, *, frequent: float, cobidder: float, losers: int = 4_000
) -> SimulatedMarket:
    """New always-losers that bid every year until they leave, for good, with a hazard of 0.5 a year.

    Once a firm's entries make it a frequent loser, its hazard is multiplied by `frequent`, or by
    `cobidder` if it has also met an anchor.
    """
    holds_anchor = pl.col("firm").is_in(market.anchors["firm"].implode()).any().over(ITEM)
    others = market.tenders.filter(~IS_LOSER).with_columns(met=holds_anchor)
    entries = _lifelong_entries(others.filter("won").sort("date", *ITEM), rng, losers)
    years = entries.group_by("firm", "year").agg(pl.len(), pl.any("met")).sort("firm", "year")
    years = years.with_columns(
        pl.col("len", "met").cum_sum().over("firm"), fate=rng.exponential(size=years.height)
    )
    bar = np.inf
    for _ in range(5):  # The threshold depends on who stays, and who stays on the threshold.
        ratio = (
            pl.when(pl.col("len") < bar).then(1.0).when(pl.col("met") > 0).then(cobidder).otherwise(frequent)
        )
        leaves = pl.col("fate") < 0.5 * ratio
        lived = years.filter((leaves.cum_sum() - leaves).over("firm") == 0)
        bar = threshold(lived.group_by("firm").agg(pl.max("len"))["len"].to_numpy())
    entries = entries.join(lived, on=("firm", "year"), how="semi", maintain_order="left")
    return market._replace(tenders=pl.concat([others, entries.drop("year")]).drop("met"))


def _lifelong_entries(awards: pl.DataFrame, rng: Generator, losers: int) -> pl.DataFrame:
    """Losing bids on these awards, at each firm's own pace in every year from its first."""
    _, first, size = np.unique(awards["date"].dt.year(), return_index=True, return_counts=True)
    is_active = np.arange(len(first)) >= rng.integers(len(first), size=(losers, 1))
    counts = is_active * (1 + rng.poisson(rng.lognormal(0, 1.2, (losers, 1)), is_active.shape))
    firm, year = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), len(first))
    return (
        awards[first[year] + rng.integers(size[year])]
        .with_columns(
            firm="L" + pl.Series(firm).cast(pl.String), won=False, price=pl.col("price") * 1.1, year=year
        )
        .unique(("firm", *ITEM), maintain_order=True)
    )
