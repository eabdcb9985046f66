"""Duels: two bids in one contest and the margin between them, at most one to a tender."""

from typing import NamedTuple

import numpy as np

from analytics.arrays import Bools, Floats, Ints
from analytics.leads.market import Market
from analytics.ranking.bins import dense, members

SAME_RATIO = 1e-5


class Duels(NamedTuple):
    better: Ints  # Rows of the market.
    worse: Ints
    margin: Floats  # The gap between the logs of the two bids.

    def where(self, keep: Bools | slice) -> "Duels":
        return Duels(self.better[keep], self.worse[keep], self.margin[keep])


def best_two(market: Market, rows: Ints) -> Duels:
    """The two best of these sorted rows in each contest, whoever won: the winner would select on the margin."""
    contest = market.contest[rows]
    is_first = np.diff(contest, prepend=-1) != 0
    places = np.flatnonzero(is_first[:-1] & ~is_first[1:])
    return _once_a_tender(market, rows[places], rows[places + 1])


def against_best(market: Market, rivals: Ints, least: int) -> dict[int, Duels]:
    """Each bidder's duels with the best of the `rivals` rows other than its own, if it has `least` of them."""
    contests, first = np.unique(market.contest[rivals], return_index=True)
    rows = market.rows_in(contests)
    rows = rows[market.is_sealed[rows]]
    place = first[np.searchsorted(contests, market.contest[rows])]
    rival = np.append(rivals, rivals[-1])[place + (rivals[place] == rows)]
    has_rival = (market.contest[rival] == market.contest[rows]) & (rival != rows)
    rows, rival = rows[has_rival], rival[has_rival]
    better, worse = np.minimum(rows, rival), np.maximum(rows, rival)
    by_bidder = {
        int(market.bidder[rows[own[0]]]): _once_a_tender(market, better[own], worse[own])
        for own in members(dense(market.bidder[rows]))
        if len(own) >= least
    }
    return {bidder: duels for bidder, duels in by_bidder.items() if len(duels.margin) >= least}


def without_repeats(market: Market, duels: Duels) -> Duels:
    """Two price lists give one margin again and again, in favour of one bidder. That is one observation.

    It counts again for each time that this bidder trailed by the same margin, which no list brings about.
    """
    ratio = np.round(duels.margin / SAME_RATIO).astype(np.int64)
    if np.all(np.diff(np.sort(ratio[ratio > 0]))):
        return duels
    bidder = market.bidder[np.stack([duels.better, duels.worse])]
    led, trailed = ratio * (market.bidders + 2) + np.where(market.is_named[bidder], bidder, [[-1], [-2]])
    order, trailed = np.argsort(led, kind="stable"), np.sort(trailed)
    led = led[order]
    earlier_leads = np.arange(len(led)) - np.searchsorted(led, led)
    keep = ratio == 0
    keep[order] |= earlier_leads <= np.searchsorted(trailed, led, "right") - np.searchsorted(trailed, led)
    return duels.where(keep)


def _once_a_tender(market: Market, better: Ints, worse: Ints) -> Duels:
    duels = Duels(better, worse, market.level[worse] - market.level[better])
    return duels.where(np.diff(market.tender[market.contest[better]], prepend=-1) != 0)
