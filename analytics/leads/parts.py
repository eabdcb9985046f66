"""The parts of a market that are searched, each with its share of the chance of a false alarm."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from analytics.arrays import Bools, Ints
from analytics.leads.evidence import WHOLE, Segment
from analytics.leads.hole import MIN_MARGINS
from analytics.leads.market import SEGMENTS, Market
from analytics.ranking.bins import members

MAX_SEGMENTS = 1_000


@dataclass(frozen=True, eq=False)
class Part:
    contests: Ints
    segment: Segment
    weight: float

    @cached_property
    def _holds(self) -> Bools:
        return np.append(np.bincount(self.contests) > 0, False)

    def holds(self, contests: Ints) -> Bools:
        return self._holds.take(contests, mode="clip")


def parts_of(market: Market, cuts: list[int]) -> list[Part]:
    """The whole market first. Then its periods, its buyers and item groups, and its larger and smaller tenders.

    The periods lie between the breaks at `cuts`, or without any are the first, middle and last half. The
    weights sum to 1. Within a kind of part they go by size, and a kind that is absent leaves its share to the rest.
    """
    whole, dated = np.arange(market.contests.height), len(market.day)
    spans = list(pairwise([0, *cuts, dated]))
    if dated and not cuts:
        first, middle, last = np.searchsorted(market.day, market.day[np.arange(1, 4) * dated // 4])
        spans = [(0, middle), (first, last), (middle, dated)]
    periods = [whole[start:stop] for start, stop in spans]
    codes = {column: market.codes[column] for column in SEGMENTS if market.codes[column].any()}
    segments = [
        (contests[at], Segment(column, value))
        for contests in ([whole, *periods] if cuts else [whole])
        for column in codes
        for at in members(codes[column][contests])
        if len(at) >= MIN_MARGINS and (value := market.contests[column][int(contests[at[0]])]) is not None
    ]
    size = market.contests["reference_price"]
    halves = {"larger": size > size.median(), "smaller": size <= size.median()} if size.count() else {}
    kinds = (
        (0.25, [(contests, WHOLE) for contests in periods]),
        (0.2, sorted(segments, key=lambda part: -len(part[0]))[:MAX_SEGMENTS]),
        (
            0.05,
            [
                (holds.arg_true().to_numpy().astype(int), Segment("size", half))
                for half, holds in halves.items()
            ],
        ),
    )
    found = [(whole, WHOLE, 0.5)]
    for share, parts in kinds:
        parts = [part for part in parts if MIN_MARGINS <= len(part[0]) < len(whole)]
        total = sum(len(contests) for contests, _ in parts)
        found += [(contests, segment, share * len(contests) / total) for contests, segment in parts]
    spent = sum(weight for *_, weight in found)
    return [Part(contests, segment, weight / spent) for contests, segment, weight in found]
