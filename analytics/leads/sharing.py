"""The trace split_market: bidders that should meet and do not. It needs no prices."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, diags_array, triu
from scipy.special import comb, pdtr

from analytics.arrays import Ints
from analytics.leads.evidence import ALPHA, Evidence
from analytics.leads.groups import tree_groups
from analytics.leads.market import Market
from analytics.leads.meetings import busiest
from analytics.ranking.bins import quantile_bins

MIN_TENDERS = 20
BUSIEST = 1_000
SEASONS = 20
MIN_EXPECTED = 3
RARELY = 0.25  # Bidders avoid each other if they meet less than this share of what is expected.
SAME_RIVALS = 0.8  # The cosine between two bidders' counts of meetings. Separate regions would have it low.


def split_markets(market: Market, contests: Ints, weight: float) -> Iterator[Evidence]:
    """Busy bidders that serve the same buyers at the same time, against the same rivals, yet hardly ever meet.

    The p-value is Poisson's for half of the expected meetings, times the number of groups of that size.
    """
    rows = market.rows_in(contests[market.is_first_item[contests]])
    volume = np.bincount(market.bidder[rows], minlength=market.bidders)
    # A firm cannot meet a consortium that it belongs to.
    volume[market.firms.filter(market.firms["firm_id"].is_duplicated())["bidder"]] = 0
    busy = busiest(volume, BUSIEST, MIN_TENDERS)
    if len(busy) < 4:
        return
    shape = (market.bidders, market.contests.height)
    entries = csr_array((np.ones(len(rows)), (market.bidder[rows], market.contest[rows])), shape)
    by_chance = triu(_expected_meetings(market, entries, busy), 1).tocoo()
    a, b, expected = (x[by_chance.data >= MIN_EXPECTED] for x in (*by_chance.coords, by_chance.data))
    meetings = entries[busy] @ entries[busy].T
    meetings.setdiag(0)
    met = meetings.toarray()[a, b]
    rivals = diags_array(1 / np.maximum(np.sqrt(meetings.power(2).sum(axis=1)), 1)) @ meetings
    rare = np.flatnonzero(met <= expected / 2)
    rare = rare[(rivals[a[rare]] * rivals[b[rare]]).sum(axis=1) >= SAME_RIVALS]
    a, b, met, expected = a[rare], b[rare], met[rare], expected[rare]

    groups = tree_groups(a, b, 1 - (met + 1) / (expected + 1), np.ones(len(a)), met, expected)
    pairs, seen, due = groups.inner
    p = pdtr(seen, due / 2) * comb(len(busy), groups.size) * groups.size * (groups.size - 1) / weight
    avoids = (p <= ALPHA) & (seen <= RARELY * due) & (pairs == comb(groups.size, 2))
    for group in groups.disjoint(np.flatnonzero(avoids), p):
        bidders = np.sort(busy[groups.bidders(group)])
        entered = np.intersect1d(market.contest[market.rows_of(bidders)], contests)
        facts = {"met": seen[group], "expected": due[group]}
        yield Evidence("split_market", entered, facts, max(p[group], 1e-300), bidders)


def _expected_meetings(market: Market, entries: csr_array, busy: Ints) -> csr_array:
    """If each bidder's entries were dealt at random within a buyer, item group and season."""
    season = np.full(market.contests.height, SEASONS)
    season[: len(market.day)] = quantile_bins(market.day, SEASONS)
    cell = market.segment * (SEASONS + 1) + season
    bidder, contest = entries.tocoo().coords
    in_cell = csr_array((np.ones(len(bidder)), (bidder, cell[contest])), (market.bidders, cell.max() + 1))
    size = entries.sum(axis=0)
    chances = in_cell.sum(axis=0) ** 2 - in_cell.power(2).sum(axis=0)
    rate = np.bincount(cell, size * (size - 1)) / np.maximum(chances, 1)
    return in_cell[busy] @ diags_array(rate) @ in_cell[busy].T
