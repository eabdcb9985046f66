"""The traces that read margins: cover_bids, isolated_winners and close_contests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy.stats import false_discovery_control

from analytics.arrays import Floats, Ints
from analytics.leads.closeness import claims, tilt
from analytics.leads.duels import Duels, against_best, best_two
from analytics.leads.evidence import ALPHA, NEAR_MISS, SHARES, Evidence
from analytics.leads.hole import MIN_MARGINS, hole, near_ties
from analytics.leads.market import Market
from analytics.leads.noise import bid_noise, unexplained_noise
from analytics.leads.scopes import Scope, sealed_rows

MIN_OWN_DUELS = 8
MEMBER_P = 0.1  # A member of the group that was tested is named at this p-value of its own,
OUTSIDER_FDR = 0.02  # and any other bidder at this false discovery rate.


class Pattern(Protocol):
    """Something to look for in duels."""

    def trace(self, scope: Scope) -> tuple[str, float]:
        """Its name in such a scope, and its share of the market's 5% there."""

    def test(self, duels: Duels, noise: float) -> tuple[float, float]:
        """The p-value, and the width of the margins in which it shows."""

    def describe(self, duels: Duels, width: float) -> tuple[dict[str, Any], Floats]:
        """The facts of its sentence, and for each duel a number that is lower where it shows better."""


@dataclass(frozen=True)
class Holes:
    market: Market

    def trace(self, scope: Scope) -> tuple[str, float]:
        name = "isolated_winners" if scope.bidders is None else "cover_bids"
        return name, SHARES[name]

    def test(self, duels: Duels, noise: float) -> tuple[float, float]:
        return hole(duels.margin, noise)

    def describe(self, duels: Duels, width: float) -> tuple[dict[str, Any], Floats]:
        unusual = np.abs(duels.margin - np.median(duels.margin)) + ~self.market.won[duels.better]
        return near_ties(np.expm1(duels.margin), width)._asdict(), unusual


@dataclass(frozen=True)
class Tilts:
    rule: str
    claim: Floats
    share: float

    def trace(self, scope: Scope) -> tuple[str, float]:
        return "close_contests", self.share

    def test(self, duels: Duels, noise: float) -> tuple[float, float]:
        edge = self._edge(duels)
        return tilt(duels.margin[edge != 0], edge[edge != 0] > 0, noise)

    def describe(self, duels: Duels, width: float) -> tuple[dict[str, Any], Floats]:
        edge, bound = self._edge(duels), float(f"{np.expm1(width):.2g}")
        close = edge[np.expm1(duels.margin) < bound]
        facts = {"rule": self.rule, "bound": bound, "close": np.sum(close != 0), "favoured": np.sum(close > 0)}
        return facts, np.where(edge > 0, duels.margin, np.inf)

    def _edge(self, duels: Duels) -> Floats:
        """Positive where the better bid has the stronger claim. Rules often settle ties, so those are 0."""
        return np.nan_to_num(self.claim[duels.better] - self.claim[duels.worse]) * (duels.margin > 0)


def margin_traces(market: Market, scopes: Sequence[Scope]) -> Iterator[Evidence]:
    by_rule = claims(market)
    yield from _search(market, scopes, Holes(market))
    for rule, claim in by_rule.items():
        share = SHARES["close_contests"] / len(by_rule) / 2  # Half is for groups, and half for whole parts.
        yield from _search(market, scopes, Tilts(rule, claim, share))


def _search(market: Market, scopes: Sequence[Scope], pattern: Pattern) -> Iterator[Evidence]:
    """Weighted Bonferroni over the scopes. Each must still stand out without the duels of those before it."""

    def tested(scope: Scope, duels: Duels) -> float:
        price = 1 / (scope.weight * pattern.trace(scope)[1])
        # Allowing for cost advantages is slower, and can only raise the p-value.
        if len(duels.margin) < MIN_MARGINS or price * pattern.test(duels, np.inf)[0] > NEAR_MISS:
            return 1.0
        steady = unexplained_noise(duels.margin, market.bidder[duels.better], market.bidder[duels.worse])
        return price * pattern.test(duels, min(_noise(market, scope), steady))[0]

    found = [(p, scope) for scope in scopes if (p := tested(scope, scope.duels)) <= NEAR_MISS]
    is_explained = np.zeros(len(market.bidder), bool)
    for p, scope in sorted(found, key=lambda each: (each[0] > ALPHA, each[1].bidders is None, each[0])):
        rest = scope.duels.where(~(is_explained[scope.duels.better] & is_explained[scope.duels.worse]))
        if tested(scope, rest) <= max(p, ALPHA) and (evidence := _evidence(market, scope, pattern, p)):
            rows = sealed_rows(market, scope.part, None if scope.bidders is None else evidence.bidders)
            is_explained[rows] = True
            yield evidence


def _evidence(market: Market, scope: Scope, pattern: Pattern, p: float) -> Evidence | None:
    """What is said of a group is measured on the bidders that are named, and on no others."""
    named, segment, contests = _named(market, scope, pattern), scope.part.segment, scope.part.contests
    if scope.bidders is not None and len(named) < 2:
        return None
    duels = best_two(market, sealed_rows(market, scope.part, None if scope.bidders is None else named))
    if len(duels.margin) < MIN_OWN_DUELS or np.isnan(width := pattern.test(duels, np.inf)[1]):
        return None
    if scope.bidders is not None:
        contests = np.intersect1d(market.meetings_of(named), contests)
    facts, telling = pattern.describe(duels, width)
    best = market.contest[duels.better[np.argsort(telling, kind="stable")]]
    return Evidence(
        pattern.trace(scope)[0],
        np.concatenate([best, np.setdiff1d(contests, best)]),
        facts | {"duels": len(best)},
        p,
        named,
        segment,
        is_of_group=scope.bidders is not None,
        is_strong=bool(p <= ALPHA),
    )


def _named(market: Market, scope: Scope, pattern: Pattern) -> Ints:
    """The bidders whose own duels with the best of the others show the pattern."""
    group = np.empty(0, int) if scope.bidders is None else scope.bidders
    named, noise = scope.bidders, _noise(market, scope)
    for _ in range(3):  # An honest firm in a group blurs the duels of its members, until it is dropped.
        own = against_best(market, sealed_rows(market, scope.part, named), MIN_OWN_DUELS)
        bidders, p = np.array(list(own), int), np.array([pattern.test(its, noise)[0] for its in own.values()])
        is_member = np.isin(bidders, group)
        p[~is_member] = false_discovery_control(p[~is_member])
        before, named = named, bidders[p <= np.where(is_member, MEMBER_P, OUTSIDER_FDR)]
        if before is None or len(named) < 2 or np.array_equal(before, named):
            break
    return named


def _noise(market: Market, scope: Scope) -> float:
    return bid_noise(market.losers_spread[scope.part.contests], scope.duels.margin)
