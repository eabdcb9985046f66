"""The traces that need no prices: closed_circle and split_market."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, diags_array, triu
from scipy.special import pdtr

from analytics.arrays import Floats
from analytics.leads.evidence import ALPHA, Evidence
from analytics.leads.groups import linked, tree_groups
from analytics.leads.market import SEGMENTS, Market, Period
from analytics.leads.meetings import Meetings
from analytics.ranking.bins import crossed, quantile_bins

MIN_TENDERS = 10
MIN_CIRCLE_SCORE = 0.3
MIN_LIFT = 2  # A circle meets this many times as often as entry at random would have it.
MAX_CIRCLES = 10
BUSIEST = 1_000
RARELY = 0.25  # Bidders avoid each other if they meet less than this share of what is expected.
SAME_RIVALS = 0.8
SEASONS = 20


def overlap(pairs: Meetings) -> Floats:
    """The Jaccard similarity of each pair's sets of tenders."""
    return pairs.met / (pairs.entered[pairs.a] + pairs.entered[pairs.b] - pairs.met)


def closed_circles(market: Market, pairs: Meetings) -> Iterator[Evidence]:
    """Groups whose ties are even (coherence) and mostly with each other (exclusivity), by the product of the two.

    After "A Network Approach to Cartel Detection in Public Auction Markets" (Wachs and Kertész, 2019).
    """
    weight = overlap(pairs)
    by_chance = pairs.entered[pairs.a] * pairs.entered[pairs.b] / (market.tender[-1] + 1)
    groups = tree_groups(
        pairs.a, pairs.b, weight, np.ones(len(weight)), weight, np.log(weight), pairs.met, by_chance
    )
    ties, inner, logs, met, expected = groups.inner
    strength = sum(np.bincount(side, weight, market.bidders) for side in (pairs.a, pairs.b))
    reach = np.concatenate([[0], np.cumsum(np.asarray(strength)[groups.leaves])])
    exclusivity = inner / (reach[groups.start + groups.size] - reach[groups.start] - inner)
    coherence = np.exp(logs / ties) / (inner / ties) * ties / (groups.size * (groups.size - 1) / 2)
    score = (coherence * exclusivity).round(9)
    is_circle = (score >= MIN_CIRCLE_SCORE) & (met >= MIN_TENDERS * ties) & (met >= MIN_LIFT * expected)
    is_taken, found = np.zeros(market.bidders, bool), 0
    for group in sorted(np.flatnonzero(is_circle), key=lambda g: (-score[g], -met[g])):
        bidders = groups.bidders(group)
        if is_taken[bidders].any():
            continue
        is_taken[bidders], found = True, found + 1
        contests = market.meetings_of(bidders, market.whole)
        is_outsider = ~np.isin(market.bidder[rows := market.rows_in(contests)], bidders)
        outsiders = np.bincount(np.searchsorted(contests, market.contest[rows]), is_outsider)
        facts = {"score": score[group], "alone": np.mean(outsiders == 0)}
        yield Evidence(
            "closed_circle", contests[np.argsort(outsiders, kind="stable")], facts, bidders=bidders
        )
        if found == MAX_CIRCLES:
            return


def split_markets(market: Market, period: Period, weight: float) -> Iterator[Evidence]:
    """Busy bidders that serve the same buyers at the same time, against the same rivals, yet hardly ever meet.

    Expected meetings are those of dealing each bidder's entries at random within a buyer, item group and season.
    """
    rows = market.rows_in(period.start + np.flatnonzero(market.is_first_item[slice(*period)]))
    volume = np.bincount(market.bidder[rows], minlength=market.bidders)
    busy = np.argsort(-volume, kind="stable")[: min(BUSIEST, np.count_nonzero(volume >= 2 * MIN_TENDERS))]
    if len(busy) < 4:
        return
    season = np.full(market.contests.height, SEASONS)
    season[: len(market.day)] = quantile_bins(market.day, SEASONS)
    cell = crossed(market.codes(*SEGMENTS), season)
    entries = csr_array(
        (np.ones(len(rows)), (market.bidder[rows], market.contest[rows])), (market.bidders, len(cell))
    )
    in_cell = entries @ csr_array((np.ones(len(cell)), (np.arange(len(cell)), cell)))
    size = entries.sum(axis=0)
    chances = in_cell.sum(axis=0) ** 2 - in_cell.power(2).sum(axis=0)
    rate = np.bincount(cell, size * (size - 1)) / np.maximum(chances, 1)
    expected = triu(in_cell[busy] @ diags_array(rate) @ in_cell[busy].T, 1).tocoo()
    met = (entries[busy] @ entries[busy].T).toarray()
    np.fill_diagonal(met, 0)
    a, b = expected.coords
    p = pdtr(met[a, b], expected.data / 2) * len(a) / weight
    direction = met / np.maximum(np.linalg.norm(met, axis=1, keepdims=True), 1)
    avoids = (
        (p <= ALPHA)
        & (met[a, b] <= RARELY * expected.data)
        & ((direction @ direction.T)[a, b] >= SAME_RIVALS)
    )
    for part in linked(a[avoids], b[avoids]):
        places = np.flatnonzero(avoids)[part]
        bidders = np.union1d(busy[a[places]], busy[b[places]])
        contests = np.unique(market.contest[market.rows_of(bidders, period)])
        facts = {
            "pairs": len(places),
            "met": met[a[places], b[places]].sum(),
            "expected": expected.data[places].sum(),
        }
        yield Evidence("split_market", contests, facts, max(p[places].min(), 1e-300), bidders)
