"""Where duels are looked at: in groups of bidders and in segments, each with its share of the search."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from analytics.arrays import Ints
from analytics.leads.circles import overlap
from analytics.leads.duels import Duels, best_two, without_repeats
from analytics.leads.evidence import Segment
from analytics.leads.groups import tree_groups
from analytics.leads.hole import MIN_MARGINS
from analytics.leads.market import SEGMENTS, Market, Period
from analytics.leads.meetings import Meetings
from analytics.ranking.bins import members

PRIOR_MEETINGS = 5  # A pair's closeness is shrunk towards none with this weight.
MAX_SCOPES = 2_000  # Of each kind, in the whole market. A period has its share of them.


class Scope(NamedTuple):
    """The `weight`s of all groups sum to at most 1, and so do those of all segments."""

    period: Period
    weight: float
    duels: Duels
    rows: Ints
    bidders: Ints | None = None
    segment: Segment | None = None


def group_scopes(market: Market, period: Period, pairs: Meetings, weight: float) -> Iterator[Scope]:
    """Groups that bid close together or enter together. The k-th closest gets a weight in proportion to 1/k.

    A ring's bids are close, but so are those of near ties: choosing on closeness does not favour a hole.
    """
    if not pairs.priced.any():
        return
    excess = pairs.closeness - pairs.priced * pairs.closeness.sum() / pairs.priced.sum()
    most = int(MAX_SCOPES * weight)
    closeness: dict[tuple[int, ...], float] = {}
    for similarity in (pairs.closeness / (pairs.priced + PRIOR_MEETINGS), overlap(pairs)):
        groups = tree_groups(pairs.a, pairs.b, similarity, pairs.priced, excess)
        enough = np.flatnonzero(groups.inner[0] >= MIN_MARGINS)
        z = groups.inner[1, enough] / np.sqrt(groups.inner[0, enough])
        closeness |= {tuple(groups.bidders(enough[k])): round(z[k], 9) for k in np.argsort(-z)[:most]}
    ranked = sorted(closeness, key=closeness.__getitem__, reverse=True)[:most]
    shares = 1 / np.arange(1, len(ranked) + 1)
    for group, share in zip(map(np.array, ranked), shares / shares.sum(), strict=True):
        yield from _scope(market, period, weight * share, market.rows_of(group, period), bidders=group)


def segment_scopes(market: Market, period: Period, weight: float) -> Iterator[Scope]:
    """The whole market, with half of the weight, and its largest buyers and item groups."""
    contests = np.arange(*period)
    parts = [
        (Segment(column, value), contests[part])
        for column in SEGMENTS
        for part in members(market.codes(column)[contests])
        if MIN_MARGINS <= len(part) < len(contests)
        and (value := market.contests[column][int(contests[part[0]])]) is not None
    ]
    parts = sorted(parts, key=lambda part: -len(part[1]))[: int(MAX_SCOPES * weight)]
    yield from _scope(
        market, period, weight / 2 if parts else weight, market.rows_in(contests), segment=Segment()
    )
    for segment, part in parts:
        yield from _scope(market, period, weight / 2 / len(parts), market.rows_in(part), segment=segment)


def _scope(
    market: Market,
    period: Period,
    weight: float,
    rows: Ints,
    bidders: Ints | None = None,
    segment: Segment | None = None,
) -> Iterator[Scope]:
    rows = rows[market.is_sealed[rows]]
    duels = without_repeats(market, best_two(market, rows))
    if len(duels.margin) >= MIN_MARGINS:
        yield Scope(period, weight, duels, rows, bidders, segment)
