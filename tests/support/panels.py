"""Seeded repeated auctions whose dependence is known, as frames of conformed bids.

Markets A to F have 30 bidders, a standard normal round effect and a tenth of their cells missing:

A  27 bidders of sd 0.05 and 3 of sd 2, all independent
B  all of sd 0.1; ten share a further shock of sd 0.5
C  all of sd 0.1; ten coupled at 0.95
D  all of sd 0.1; one pair coupled at 0.30
E  independent, each AR(1) at 0.8
F  independent, with different loadings on a supplied covariate
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.arrays import Floats, Ints
from analytics.dependence.copula import coupled_normals

_PLANTED = {"B": (10, 0.25 / 0.26), "C": (10, 0.95), "D": (2, 0.3)}


class Planted(NamedTuple):
    """Every two of the `coupled` bidders correlate at `correlation`; all other pairs are independent."""

    bids: pl.DataFrame
    coupled: list[str]
    correlation: float


def reference_market(name: str, rng: Generator, *, rounds: int = 3000, bidders: int = 30) -> Planted:
    """One of markets A to F."""
    size, correlation = _PLANTED.get(name, (0, 0.0))
    noise = rng.standard_normal((rounds, bidders))
    noise[:, :size] = coupled_normals(rng.standard_normal(rounds), noise[:, :size], correlation)
    sd, covariate = np.full(bidders, 0.1), rng.standard_normal(rounds)
    if name == "A":
        sd[:3], sd[3:] = 2, 0.05
    if name == "B":
        sd[:size] = np.sqrt(0.26)
    if name == "E":
        for t in range(1, rounds):
            noise[t] = 0.8 * noise[t - 1] + 0.6 * noise[t]
    log_bids = rng.standard_normal((rounds, 1)) + rng.normal(0, 0.1, bidders) + sd * noise
    if name == "F":
        log_bids += covariate[:, None] * rng.normal(0, 0.3, bidders)
    at, bidder = np.nonzero(rng.random(log_bids.shape) >= 0.1)
    bids = conformed(at, bidder, np.exp(log_bids[at, bidder]))
    if name == "F":
        cell = pl.struct(name=pl.lit("size"), value=pl.Series(covariate[at]))
        bids = bids.with_columns(covariates=pl.concat_list(cell))
    return Planted(bids, _names(np.arange(size)).to_list(), correlation)


def sparse_market(
    rng: Generator, *, rounds: int = 6000, bidders: int = 3000, ring: int = 3, coupling: float = 0.8
) -> Planted:
    """Tenders of about six firms each, won by the lowest bid, among firms of which few pairs ever meet.

    Firms work in trades of 100, where a few are busy. Dispersion differs by firm, by trade and by tender.
    The ring bids in every fiftieth tender, always together and whatever the trade.
    """
    trades = bidders // 100
    at = np.repeat(np.arange(rounds), 2 + rng.poisson(4, rounds))
    trade, activity = rng.integers(trades, size=rounds), 1 / np.arange(1, 101)
    firm = ring + 100 * trade[at] + rng.choice(100, len(at), p=activity / activity.sum())
    at, firm = np.divmod(np.unique(at * (bidders + ring) + firm), bidders + ring)
    rigged = np.arange(0, rounds, 50)
    shared, own = rng.standard_normal(len(rigged)), rng.standard_normal((len(rigged), ring))
    noise = np.concatenate((rng.standard_normal(len(at)), coupled_normals(shared, own, coupling).ravel()))
    at = np.concatenate((at, rigged.repeat(ring)))
    firm = np.concatenate((firm, np.tile(np.arange(ring), len(rigged))))

    firm_sd = np.concatenate((np.ones(ring), rng.lognormal(0, 0.4, bidders)))
    tender_sd = 0.1 * rng.lognormal(0, 0.4, trades)[trade] * rng.lognormal(0, 0.2, rounds)
    explained = rng.normal(10, 1, rounds)[at] + rng.normal(0, 0.05, bidders + ring)[firm]
    prices = np.exp(explained + firm_sd[firm] * tender_sd[at] * noise)
    return Planted(conformed(at, firm, prices, lowest_wins=True), _names(np.arange(ring)).to_list(), coupling)


def conformed(rounds: Ints, bidders: Ints, bids: Floats, *, lowest_wins: bool = False) -> pl.DataFrame:
    """Untimed cells as the dependence audit reads them."""
    cells = pl.DataFrame({"round": rounds.astype(np.int64), "bidder": _names(bidders), "bid": bids})
    place = pl.col("bid").rank("ordinal", descending=not lowest_wins).over("round")
    return cells.sort("round", "bidder").with_columns(time=pl.lit(None, pl.Float64), is_leader=place == 1)


def _names(bidders: Ints) -> pl.Series:
    names = pl.Series([f"bidder-{number:05}" for number in range(bidders.max(initial=0) + 1)])
    return names.gather(bidders)
