"""Whom a trace names: only bidders whose own bids show it."""

import numpy as np
from scipy.special import chdtr
from scipy.stats import false_discovery_control

from analytics.arrays import Floats, Ints
from analytics.leads.duels import Duels, against_best, without_repeats
from analytics.leads.market import Market
from analytics.leads.noise import LEAST_NOISE
from analytics.leads.patterns import Pattern
from analytics.leads.scopes import Scope, sealed_rows

MIN_OWN_DUELS = 8
MEMBER_P = 0.1  # A member of the group that was tested is named at this p-value of its own,
OUTSIDER_FDR = 0.01  # and any other bidder at this false discovery rate.
ROUNDS = 3


def named_in(market: Market, scope: Scope, pattern: Pattern) -> Ints:
    """The bidders whose own duels with the best of the others show the pattern, or that shadow the group.

    An honest firm in a group blurs the duels of the members, so they are judged again once it is dropped.
    """
    noise = scope.noise(market)

    def own_p(bidder: int, duels: Duels) -> float:
        behind = np.where(market.bidder[duels.worse] == bidder, duels.margin, -duels.margin)
        own_noise = np.clip(np.std(behind), LEAST_NOISE, noise)
        p = pattern.test(without_repeats(market, duels), own_noise)[0]
        return min(1.0, p if scope.bidders is None else min(p, _shadows(behind, noise)))

    group = scope.bidders
    for _ in range(ROUNDS):
        own = against_best(market, sealed_rows(market, scope.part, group), MIN_OWN_DUELS)
        bidders, p = np.array(list(own), int), np.array([own_p(*each) for each in own.items()])
        is_member = np.isin(bidders, () if scope.bidders is None else scope.bidders)
        p[~is_member] = false_discovery_control(p[~is_member])
        named = bidders[p <= np.where(is_member, MEMBER_P, OUTSIDER_FDR)]
        if group is None or len(named) < 2 or np.array_equal(group, named):
            break
        group = named
    return named


def _shadows(behind: Floats, noise: float) -> float:
    """The p-value for a bidder that never leads, and follows the group's best bid within half the usual noise."""
    if np.any(behind <= 0):
        return 1.0
    return float(chdtr(len(behind) - 1, len(behind) * np.var(behind) / (noise / 2) ** 2))
