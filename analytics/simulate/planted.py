"""Known effects, planted in a simulated procurement market for the audits to find."""

import polars as pl
from numpy.random import Generator

from analytics.screening.flag import threshold
from analytics.simulate.procurement import SimulatedMarket

ITEM = ("tender", "item")
IS_LOSER = ~pl.col("won").any().over("firm")


def with_price_effect(market: SimulatedMarket, rng: Generator, effect: float) -> SimulatedMarket:
    """Log prices are higher by `effect` where a frequent loser bids, and depend on nobody else."""
    losers = market.tenders.filter(IS_LOSER).group_by("firm").len()
    frequent = losers.filter(pl.col("len") >= threshold(losers["len"].to_numpy()))["firm"]
    is_entered = pl.col("firm").is_in(frequent.implode()).any().over(ITEM)
    return market._replace(tenders=_repriced(market.tenders, rng, is_entered * effect))


def with_dear_cells(market: SimulatedMarket, rng: Generator, premium: float) -> SimulatedMarket:
    """Each item group is dearer in alternate years, and losers flock to it then. They change no price."""
    is_dear = (pl.col("item_group").rank("dense") + pl.col("date").dt.year()) % 2 == 0
    stays = pl.Series(rng.random(market.tenders.height) < 0.3)
    tenders = market.tenders.filter(is_dear | ~IS_LOSER | stays)
    return market._replace(tenders=_repriced(tenders, rng, is_dear * premium))


def _repriced(tenders: pl.DataFrame, rng: Generator, shift: pl.Expr) -> pl.DataFrame:
    """Each item's bids rescaled, so that the lowest is the reference price times exp(shift + noise)."""
    noise = pl.lit(pl.Series(rng.normal(-0.1, 0.1, tenders.height)))
    scale = (
        pl.col("reference_price")
        * (pl.col("noise").first().over(ITEM) + shift).exp()
        / pl.min("price").over(ITEM)
    )
    return tenders.with_columns(noise=noise).with_columns(price=pl.col("price") * scale).drop("noise")
