"""The traces that read margins: cover_bids, isolated_winners and close_contests."""

from collections.abc import Iterator, Sequence

import numpy as np

from analytics.leads.closeness import claims
from analytics.leads.duels import Duels, best_two
from analytics.leads.evidence import ALPHA, NEAR_MISS, SHARES, Evidence
from analytics.leads.hole import MIN_MARGINS, lasting
from analytics.leads.market import Market
from analytics.leads.naming import MIN_OWN_DUELS, named_in
from analytics.leads.noise import unexplained_noise
from analytics.leads.patterns import Holes, Pattern, Tilts
from analytics.leads.scopes import Scope, sealed_rows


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
        return price * pattern.test(duels, min(scope.noise(market), steady))[0]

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
    named, segment, contests = named_in(market, scope, pattern), scope.part.segment, scope.part.contests
    if scope.bidders is not None and len(named) < 2:
        return None
    duels = best_two(market, sealed_rows(market, scope.part, None if scope.bidders is None else named))
    if len(duels.margin) < MIN_OWN_DUELS or np.isnan(width := pattern.test(duels, np.inf)[1]):
        return None
    if scope.bidders is not None:
        contests = np.intersect1d(market.meetings_of(named), contests)
        if isinstance(pattern, Holes) and contests[-1] < len(market.day):
            duels = duels.where(lasting(duels.margin, width))
            first, last = market.tender[market.contest[duels.better[[0, -1]]]]
            contests = contests[(first <= market.tender[contests]) & (market.tender[contests] <= last)]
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
