"""How often each pair of bidders met and how closely they bid, with no matrix of all pairs."""

from typing import NamedTuple

import numpy as np
from numba import njit

from analytics.arrays import Floats, Ints
from analytics.leads.market import Market
from analytics.ranking.bins import grouped

MIN_MEETINGS = 3
SAMPLE = 100_000
CROWD = 500  # Sharing a contest with more bidders than this is no meeting.


class Meetings(NamedTuple):
    """The pairs that met in at least three tenders. All counts are of tenders, not of their items."""

    a: Ints
    b: Ints
    met: Floats
    priced: Floats  # Meetings in which both had a price.
    closeness: Floats  # Summed over those: near 1 for a gap well within the usual one, and near 0 beyond it.
    entered: Floats  # For each bidder.


def meetings_in(market: Market, contests: Ints) -> Meetings:
    rows = market.rows_in(contests)
    order, own_starts = grouped(market.bidder[rows], market.bidders)
    arrays = (market.contest, market.starts, market.tender, market.bidder, market.level)
    pairs, entered = _tally(rows[order], own_starts, *arrays, usual_gap(market, rows))
    a, b, met, priced, closeness = pairs.T
    return Meetings(a.astype(np.int32), b.astype(np.int32), met, priced, closeness, entered)


def busiest(volume: Ints, most: int, least_volume: int) -> Ints:
    bidders = np.argsort(-volume, kind="stable")[:most]
    return bidders[volume[bidders] >= least_volume]


def usual_gap(market: Market, rows: Ints) -> float:
    """The median gap between one of these bids and the best of its contest."""
    rows = rows[:: len(rows) // SAMPLE + 1]
    gaps = market.level[rows] - market.level[market.starts[market.contest[rows]]]
    return float(np.median(gaps[gaps > 0])) if np.any(gaps > 0) else 1.0


@njit(cache=True, nogil=True)
def _tally(
    rows: Ints,
    own_starts: Ints,
    contest: Ints,
    starts: Ints,
    tender: Ints,
    bidder: Ints,
    level: Floats,
    usual: float,
) -> tuple[Floats, Floats]:
    """One bidder at a time, adds up its meetings with each later bidder, and keeps the pairs that met enough."""
    bidders = len(own_starts) - 1
    sums, last_met = np.zeros((bidders, 3)), np.full(bidders, -1)
    rivals, entered = np.empty(bidders, np.int64), np.zeros(bidders)
    pairs, kept = np.empty((bidders, 5)), 0
    for a in range(bidders):
        count, previous = 0, -1
        for own in rows[own_starts[a] : own_starts[a + 1]]:
            here = contest[own]
            entered[a] += tender[here] != previous
            previous = tender[here]
            if starts[here + 1] - starts[here] > CROWD:
                continue
            for other in range(starts[here], starts[here + 1]):
                b = bidder[other]
                if b <= a or last_met[b] == previous:
                    continue
                if last_met[b] < 0:
                    rivals[count] = b
                    count += 1
                last_met[b] = previous
                sums[b, 0] += 1
                gap = (level[other] - level[own]) / usual
                if np.isfinite(gap):
                    sums[b, 1] += 1
                    sums[b, 2] += 1 / (1 + gap**4)
        if kept + count > len(pairs):
            pairs = np.concatenate((pairs, np.empty_like(pairs)))
        for b in rivals[:count]:
            if sums[b, 0] >= MIN_MEETINGS:
                pairs[kept, 0], pairs[kept, 1], pairs[kept, 2:] = a, b, sums[b]
                kept += 1
            sums[b], last_met[b] = 0, -1
    return pairs[:kept], entered
