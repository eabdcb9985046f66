"""Where duels are looked at: among all the bidders of a part of the market, and within groups of them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from analytics.arrays import Ints
from analytics.leads.beam import deepest_holes
from analytics.leads.circles import overlap
from analytics.leads.duels import Duels, best_two, without_repeats
from analytics.leads.groups import tree_groups
from analytics.leads.hole import MIN_MARGINS
from analytics.leads.market import Market
from analytics.leads.meetings import Meetings, meetings_in
from analytics.leads.noise import bid_noise
from analytics.leads.parts import Part

MIN_WEIGHT_FOR_TREES = 0.005
MIN_WEIGHT_FOR_BEAM = 0.1
BEAM_SHARE = 0.2
PRIOR_MEETINGS = 5  # A pair's closeness is shrunk towards none with this weight.
MAX_GROUPS = 2_000  # In all. A part has its weight's share of them.


class Scope(NamedTuple):
    """The `weight`s of all groups sum to at most 1, and so do those of the scopes with no `bidders`."""

    part: Part
    bidders: Ints | None
    weight: float
    duels: Duels

    def noise(self, market: Market) -> float:
        return bid_noise(market.losers_spread[self.part.contests], self.duels.margin)


def scopes_in(market: Market, part: Part, everywhere: Meetings) -> list[Scope]:
    """The part itself and, unless it is a small one, its candidate groups."""
    candidates: list[tuple[Ints | None, float]] = [(None, part.weight)]
    if part.weight >= MIN_WEIGHT_FOR_TREES:
        pairs = everywhere if len(part.contests) == market.contests.height else meetings_in(market, part.contests)
        candidates += _close_groups(pairs, (1 - BEAM_SHARE) * part.weight)
    if part.weight >= MIN_WEIGHT_FOR_BEAM:
        deepest = deepest_holes(market, sealed_rows(market, part, None))
        candidates += [(group, BEAM_SHARE * part.weight * share) for group, share in deepest]
    return [scope for candidate in candidates if (scope := scope_of(market, part, *candidate))]


def sealed_rows(market: Market, part: Part, bidders: Ints | None) -> Ints:
    """The part's bids in sealed contests on price: all, or only those of these bidders."""
    rows = market.rows_in(part.contests) if bidders is None else market.rows_of(bidders)
    return rows[market.is_sealed[rows] & part.holds(market.contest[rows])]


def scope_of(market: Market, part: Part, bidders: Ints | None, weight: float) -> Scope | None:
    """None if it has too few duels to test."""
    duels = without_repeats(market, best_two(market, sealed_rows(market, part, bidders)))
    return Scope(part, bidders, weight, duels) if len(duels.margin) >= MIN_MARGINS else None


def _close_groups(pairs: Meetings, weight: float) -> Iterator[tuple[Ints, float]]:
    """Groups that bid close together or enter together. The k-th closest gets a share of the weight like 1/k.

    A ring's bids are close, but near ties are closer still: choosing on closeness does not favour a hole.
    """
    if not pairs.priced.any():
        return
    excess = pairs.closeness - pairs.priced * pairs.closeness.sum() / pairs.priced.sum()
    most = int(MAX_GROUPS * weight)
    closeness: dict[tuple[int, ...], float] = {}
    for similarity in (pairs.closeness / (pairs.priced + PRIOR_MEETINGS), overlap(pairs)):
        groups = tree_groups(pairs.a, pairs.b, similarity, pairs.priced, excess)
        enough = np.flatnonzero(groups.inner[0] >= MIN_MARGINS)
        z = groups.inner[1, enough] / np.sqrt(groups.inner[0, enough])
        closeness |= {tuple(groups.bidders(enough[k])): z[k] for k in np.argsort(-z)[:most]}
    ranked = sorted(closeness, key=closeness.__getitem__, reverse=True)[:most]
    shares = 1 / np.arange(1, len(ranked) + 1)
    yield from zip(map(np.array, ranked), weight * shares / shares.sum(), strict=True)
