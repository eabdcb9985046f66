"""Where duels are looked at: among all the bidders of a part of the market, and within groups of them."""

from typing import NamedTuple

import numpy as np

from analytics.arrays import Ints
from analytics.leads.beam import deepest_holes
from analytics.leads.circles import overlap
from analytics.leads.duels import Duels, best_two, without_repeats
from analytics.leads.groups import BLOCK, MAX_LEAVES, tree_groups
from analytics.leads.hole import MIN_MARGINS
from analytics.leads.market import Market
from analytics.leads.meetings import Meetings, meetings_in
from analytics.leads.noise import bid_noise
from analytics.leads.parts import Part

MIN_WEIGHT_FOR_TREES = 0.005
MAX_CONTESTS_FOR_OWN_TREES = 20_000  # A larger part tries the groups of the whole market.
MIN_WEIGHT_FOR_BEAM = 0.1
BEAM_SHARE = 0.2
PRIOR_MEETINGS = 5  # A pair's similarity is shrunk towards none with this weight.
MAX_GROUPS = 1_500  # In all. A part has its weight's share of them.


class Scope(NamedTuple):
    """The `weight`s of all groups sum to at most 1, and so do those of the scopes with no `bidders`."""

    part: Part
    bidders: Ints | None
    weight: float
    duels: Duels

    def noise(self, market: Market) -> float:
        return bid_noise(market.losers_spread[self.part.contests], self.duels.margin)


def scopes_in(market: Market, parts: list[Part], pairs: Meetings) -> list[Scope]:
    """Each part, and its candidate groups unless it is a small one. The first part is the whole market.

    The k-th closest group gets a share of the part's weight in proportion to 1/k.
    """
    everywhere = _close_groups(pairs, parts[0].weight)
    scopes = []
    for part in parts:
        candidates: list[tuple[Ints | None, float]] = [(None, part.weight)]
        if part.weight >= MIN_WEIGHT_FOR_TREES:
            has_own = part is not parts[0] and len(part.contests) <= MAX_CONTESTS_FOR_OWN_TREES
            groups = _close_groups(meetings_in(market, part.contests), part.weight) if has_own else everywhere
            shares = 1 / np.arange(1, min(len(groups), int(MAX_GROUPS * part.weight)) + 1)
            candidates += zip(groups, (1 - BEAM_SHARE) * part.weight * shares / shares.sum(), strict=False)
        if part.weight >= MIN_WEIGHT_FOR_BEAM:
            deepest = deepest_holes(market, sealed_rows(market, part, None))
            candidates += [(group, BEAM_SHARE * part.weight * share) for group, share in deepest]
        for bidders, weight in candidates:
            duels = without_repeats(market, best_two(market, sealed_rows(market, part, bidders)))
            if len(duels.margin) >= MIN_MARGINS:
                scopes.append(Scope(part, bidders, weight, duels))
    return scopes


def sealed_rows(market: Market, part: Part, bidders: Ints | None) -> Ints:
    """The part's bids in sealed contests on price: all, or only those of these bidders."""
    if bidders is None:
        rows = market.rows_in(part.contests)
    else:
        rows = market.rows_of(bidders)
        rows = rows[part.holds(market.contest[rows])]
    return rows[market.is_sealed[rows]]


def _close_groups(pairs: Meetings, weight: float) -> list[Ints]:
    """Groups that bid close together or enter together, those with the closest bids first.

    A ring's bids are close, but near ties are closer still: choosing on closeness does not favour a hole.
    """
    if not pairs.priced.any():
        return []
    excess = pairs.closeness - pairs.priced * pairs.closeness.sum() / pairs.priced.sum()
    most, leaves = int(MAX_GROUPS * weight), max(2 * BLOCK, int(MAX_LEAVES * weight))
    closeness: dict[tuple[int, ...], float] = {}
    for alike in (pairs.closeness / np.maximum(pairs.priced, 1), overlap(pairs)):
        similarity = alike * pairs.priced / (pairs.priced + PRIOR_MEETINGS)
        groups = tree_groups(pairs.a, pairs.b, similarity, pairs.priced, excess, leaves=leaves)
        enough = np.flatnonzero(groups.inner[0] >= MIN_MARGINS)
        z = groups.inner[1, enough] / np.sqrt(groups.inner[0, enough])
        closeness |= {tuple(groups.bidders(enough[k])): z[k] for k in np.argsort(-z)[:most]}
    return [np.array(group) for group in sorted(closeness, key=closeness.__getitem__, reverse=True)]
