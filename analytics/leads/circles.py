"""The trace closed_circle, which needs no prices."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.special import comb

from analytics.arrays import Floats
from analytics.leads.evidence import Evidence
from analytics.leads.groups import tree_groups
from analytics.leads.market import Market
from analytics.leads.meetings import Meetings

MIN_TENDERS = 10
MIN_CIRCLE_SCORE = 0.2
MIN_LIFT = 2  # A circle meets this many times as often as entry at random would have it.
MAX_CIRCLES = 50


def overlap(pairs: Meetings) -> Floats:
    """The Jaccard similarity of each pair's sets of tenders."""
    return pairs.met / (pairs.entered[pairs.a] + pairs.entered[pairs.b] - pairs.met)


def closed_circles(market: Market, pairs: Meetings) -> Iterator[Evidence]:
    """Groups whose ties are even (coherence) and mostly with each other (exclusivity), by the product of the two.

    After "A Network Approach to Cartel Detection in Public Auction Markets" (Wachs and Kertész, 2019).
    """
    weight = overlap(pairs)
    by_chance = pairs.entered[pairs.a] * pairs.entered[pairs.b] / (market.tender[-1] + 1)
    trusted = weight * np.minimum(pairs.met / MIN_TENDERS, 1)
    groups = tree_groups(
        pairs.a, pairs.b, trusted, np.ones(len(weight)), weight, np.log(weight), pairs.met, by_chance
    )
    ties, inner, logs, met, expected = groups.inner
    strength = sum(np.bincount(side, weight, market.bidders) for side in (pairs.a, pairs.b))
    reach = np.concatenate([[0], np.cumsum(np.asarray(strength)[groups.leaves])])
    exclusivity = inner / (reach[groups.start + groups.size] - reach[groups.start] - inner)
    completeness = ties / comb(groups.size, 2)
    coherence = completeness * np.exp(logs / ties) / (inner / ties)
    score = (coherence * exclusivity).round(9)
    is_circle = (score >= MIN_CIRCLE_SCORE) & (met >= MIN_TENDERS * ties) & (met >= MIN_LIFT * expected)
    for group in islice(groups.disjoint(np.flatnonzero(is_circle), -score), MAX_CIRCLES):
        bidders = groups.bidders(group)
        contests = market.meetings_of(bidders)
        rows = market.rows_in(contests)
        is_outsider = ~np.isin(market.bidder[rows], bidders)
        outsiders = np.bincount(np.searchsorted(contests, market.contest[rows]), is_outsider)
        facts = {"lift": met[group] / expected[group], "alone": np.mean(outsiders == 0)}
        yield Evidence(
            "closed_circle", contests[np.argsort(outsiders, kind="stable")], facts, bidders=bidders
        )
