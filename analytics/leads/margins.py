"""The traces that read margins: cover_bids, isolated_winners and close_contests."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import false_discovery_control, iqr

from analytics.arrays import Floats, Ints
from analytics.leads.closeness import CLOSEST, MIN_CLOSE, claims, tilt
from analytics.leads.duels import Duels, against_best, best_two
from analytics.leads.evidence import ALPHA, NEAR_MISS, SHARES, Evidence
from analytics.leads.hole import MIN_MARGINS, hole, hole_within, unexplained_noise
from analytics.leads.market import Market
from analytics.leads.scopes import Scope

MIN_OWN_DUELS = 8
MEMBER_P = 0.05  # A member of the group that was tested is named at this p-value of its own,
OUTSIDER_FDR = 0.01  # and any other bidder at this false discovery rate.


class Reading(NamedTuple):
    """A test's result in one scope. `own` gives the p-value of one bidder's duels, for the same pattern."""

    p_value: float
    facts: dict[str, Any]
    own: Callable[[Duels], float]
    telling: Floats  # For each duel, lower where it shows the pattern better.


Test = Callable[[Scope, Duels], Reading | None]


def holes(market: Market, scopes: Sequence[Scope]) -> Iterator[Evidence]:
    def trace(scope: Scope) -> tuple[str, float]:
        name = "isolated_winners" if scope.bidders is None else "cover_bids"
        return name, SHARES[name]

    return _search(market, scopes, partial(_read_hole, market), trace)


def close_contests(market: Market, scopes: Sequence[Scope]) -> Iterator[Evidence]:
    by_rule = claims(market)
    for rule, claim in by_rule.items():
        share = SHARES["close_contests"] / len(by_rule) / 2  # Half for groups, and half for segments.
        test = partial(_read_tilt, market, rule, claim)
        yield from _search(market, scopes, test, lambda _, share=share: ("close_contests", share))


def _search(
    market: Market, scopes: Sequence[Scope], test: Test, trace: Callable[[Scope], tuple[str, float]]
) -> Iterator[Evidence]:
    """Weighted Bonferroni over the scopes. Each must still stand out without the duels of those before it."""

    def adjusted(scope: Scope, reading: Reading | None) -> float:
        return reading.p_value / (scope.weight * trace(scope)[1]) if reading else 1.0

    tested = [(adjusted(scope, reading := test(scope, scope.duels)), scope, reading) for scope in scopes]
    is_explained = np.zeros(len(market.bidder), bool)
    for p, scope, reading in sorted(tested, key=lambda t: (t[0] > ALPHA, t[1].bidders is None, t[0])):
        if reading is None or p > NEAR_MISS:
            continue
        rest = scope.duels.where(~(is_explained[scope.duels.better] & is_explained[scope.duels.worse]))
        if len(rest.margin) < MIN_MARGINS or adjusted(scope, test(scope, rest)) > max(p, ALPHA):
            continue
        named, duels, rows = _named(market, scope, reading), scope.duels, scope.rows
        if scope.bidders is not None:
            if len(named) < 2:
                continue
            # What is said of the named bidders is measured on them alone.
            rows = _sealed_rows(market, named, scope)
            duels = best_two(market, rows)
            if len(duels.margin) < MIN_MARGINS or not (reading := test(scope, duels)):
                continue
        is_explained[rows] = True
        shown = market.contest[duels.better[np.argsort(reading.telling, kind="stable")]]
        others = np.setdiff1d(
            market.contest[rows] if scope.segment else market.meetings_of(named, scope.period), shown
        )
        contests = np.concatenate([shown, others])
        facts = reading.facts | {"duels": len(shown)}
        yield Evidence(trace(scope)[0], contests, facts, p, named, scope.segment, p <= ALPHA)


def _named(market: Market, scope: Scope, reading: Reading) -> Ints:
    """The bidders whose own duels with the best of the others show the pattern."""
    group = np.empty(0, int) if scope.bidders is None else scope.bidders
    named, rows = group, scope.rows
    for _ in range(3 if len(group) else 1):  # An honest firm in the group blurs the duels of its members.
        own = against_best(market, rows, MIN_OWN_DUELS)
        bidders, p = np.array(list(own), int), np.array([reading.own(duels) for duels in own.values()])
        is_member = np.isin(bidders, group)
        p[~is_member] = false_discovery_control(p[~is_member])
        before, named = named, bidders[p <= np.where(is_member, MEMBER_P, OUTSIDER_FDR)]
        if len(named) < 2 or np.array_equal(before, named):
            break
        rows = _sealed_rows(market, named, scope)
    return named


def _sealed_rows(market: Market, bidders: Ints, scope: Scope) -> Ints:
    rows = market.rows_of(bidders, scope.period)
    return rows[market.is_sealed[rows]]


def _noise(market: Market, scope: Scope) -> float:
    """A low estimate of how far a margin varies by chance, from the spread of losing bids.

    Where few contests have two losers, it is the spread of the margins themselves.
    """
    contests = market.contest[scope.duels.better] if scope.segment else slice(*scope.period)
    spreads = market.losers_spread[contests]
    spreads = spreads[np.isfinite(spreads)]
    return float(
        np.median(spreads) if len(spreads) >= MIN_MARGINS else iqr(scope.duels.margin, scale="normal")
    )


def _read_hole(market: Market, scope: Scope, duels: Duels) -> Reading | None:
    if hole(duels.margin).p_value > NEAR_MISS * scope.weight:
        return None  # Allowing for cost advantages, which is slower, could only raise it.
    noise = _noise(market, scope)
    steady = unexplained_noise(duels.margin, market.bidder[duels.better], market.bidder[duels.worse])
    found = hole(duels.margin, min(noise, steady))

    def own(its: Duels) -> float:
        ordered = np.sort(its.margin)
        return hole_within(ordered, np.array([found.width]), ordered[[3 * len(ordered) // 4]], noise).p_value

    facts = {"width": np.expm1(found.width), "near_ties": found.near_ties, "expected": found.expected}
    typical = np.abs(duels.margin - np.median(duels.margin))
    return Reading(found.p_value, facts, own, typical + ~market.won[duels.better])


def _read_tilt(market: Market, rule: str, claim: Floats, scope: Scope, duels: Duels) -> Reading | None:
    def lead_of(some: Duels) -> Floats:
        """Positive where the better bid has the stronger claim. Rules often settle ties, so those are 0."""
        return np.nan_to_num(claim[some.better] - claim[some.worse]) * (some.margin > 0)

    def test(some: Duels, width: float) -> Any:
        lead = lead_of(some)
        return tilt(some.margin[lead != 0], lead[lead != 0] > 0, width)

    lead = lead_of(duels)
    margins = np.sort(duels.margin[lead != 0])
    if CLOSEST * len(margins) < MIN_CLOSE:
        return None
    width = margins[int(CLOSEST * len(margins))]
    if test(duels, width).p_value > NEAR_MISS * scope.weight:
        return None
    # A cost advantage bends the curve too sharply to be fitted across more than the noise in bids.
    found = test(duels, min(width, _noise(market, scope)))
    facts = {"rule": rule, "width": np.expm1(found.width), "close": found.close, "favoured": found.favoured}
    telling = np.where(lead > 0, duels.margin, np.inf)
    return Reading(found.p_value, facts, lambda its: test(its, found.width).p_value, telling)
