"""Scores for tenders and bidders from how bids are spread, and the trace tight_bids.

After "Screening for Bid Rigging: Does It Work?" (Imhof, Karagök and Rutz, 2018).
"""

from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri
from scipy.stats import false_discovery_control

from analytics.arrays import Floats, Ints
from analytics.leads.evidence import ALPHA, Evidence
from analytics.leads.groups import linked
from analytics.leads.market import Market
from analytics.leads.meetings import Meetings

MIN_LIKE_CONTESTS = 30
MIN_TENDERS = 5
MIN_MEAN_SCORE = 0.3
NEIGHBOURS = 21


def normal_scores(values: Floats, stratum: Ints | None = None) -> Floats:
    """Each value's rank within its stratum, as a standard normal quantile. NaN stays NaN."""
    frame = pl.DataFrame({"value": values.round(10)}).fill_nan(None)
    share = (pl.col("value").rank() - 0.5) / pl.col("value").count()
    return ndtri(
        frame.select(share if stratum is None else share.over(pl.Series(stratum))).to_series().to_numpy()
    )


def tightness(market: Market) -> Floats:
    """How low each contest's spread is, among contests with about as many bids."""
    return normal_scores(-market.spread, _sizes(market))


def bidder_means(market: Market, score: Floats) -> tuple[Floats, Ints]:
    """Each bidder's mean of a score of contests, over its tenders that have one, and their number."""
    counts = (market.is_first_item & np.isfinite(score))[market.contest]
    tenders = np.bincount(market.bidder[counts], minlength=market.bidders)
    total = np.bincount(market.bidder[counts], score[market.contest[counts]], market.bidders)
    return total / np.where(tenders > 0, tenders, np.nan), tenders


def tender_scores(market: Market) -> Floats:
    """Low spread, and a best bid that stands apart from the rest, averaged with the same in like contests.

    Those are the same buyer's contests around that date and, where bidders are known, theirs.
    """
    first = market.starts[:-1]
    margin = market.level[np.minimum(first + 1, len(market.level) - 1)] - market.level[first]
    margin[~market.is_sealed[first]] = np.nan
    distance = normal_scores(margin / np.maximum(market.losers_spread, 1e-9), _sizes(market))
    own = np.nan_to_num(tightness(market)) + np.nan_to_num(distance) / 2

    def around(score: Floats, group: Ints, contest: Ints) -> Floats:
        frame = pl.DataFrame({"score": score, "group": group, "is_dated": contest < len(market.day)})
        nearby = pl.col("score").rolling_mean(NEIGHBOURS, min_samples=1, center=True)
        mean = pl.when("is_dated").then(nearby).otherwise(pl.col("score").mean())
        return frame.select(mean.over("group", "is_dated")).to_series().to_numpy()

    of_bidders = np.add.reduceat(around(own[market.contest], market.bidder, market.contest), first)
    of_buyer = around(own, market.codes["buyer"], np.arange(len(own)))
    return (own / 2 + of_bidders / np.diff(market.starts) + of_buyer / 2) / 2


def tight_bids(market: Market, pairs: Meetings) -> Iterator[Evidence]:
    """Sets of bidders that meet, each of whose tenders have a low spread, or each high prices."""
    measures = {"spread": tightness(market), "price": normal_scores(market.sign * market.relative_price)}
    for measure, score in measures.items():
        mean, tenders = bidder_means(market, score)
        is_tested = tenders >= MIN_TENDERS
        p = np.ones(market.bidders)
        p[is_tested] = len(measures) * false_discovery_control(ndtr(-mean * np.sqrt(tenders))[is_tested])
        stands_out = (p <= ALPHA) & (mean >= MIN_MEAN_SCORE)
        a, b = (side[stands_out[pairs.a] & stands_out[pairs.b]] for side in (pairs.a, pairs.b))
        values = market.spread if measure == "spread" else np.exp(market.relative_price)
        for part in linked(a, b):
            bidders = np.union1d(a[part], b[part])
            met = market.meetings_of(bidders)
            inside, outside = values[met], np.delete(values, met)
            if np.isfinite(inside).any() and np.isfinite(outside).any():
                facts = {"measure": measure, "inside": np.nanmedian(inside), "outside": np.nanmedian(outside)}
                contests = met[np.argsort(-score[met], kind="stable")]
                yield Evidence("tight_bids", contests, facts, max(p[bidders].min(), 1e-300), bidders)


def _sizes(market: Market) -> Ints:
    """Two bids, three, or more. Few bids have a low spread by chance, but a rare class cannot be ranked apart."""
    size = np.minimum(market.priced, 4)
    return np.where(np.bincount(size)[size] >= MIN_LIKE_CONTESTS, size, 4)
