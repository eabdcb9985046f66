"""What a trace reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from analytics.arrays import Ints

ALPHA = 0.05
NEAR_MISS = 0.2  # A trace that could be strong is still worth a look up to this p-value.

# How the market's 5% is shared among the traces that can be strong.
SHARES = {"cover_bids": 0.45, "isolated_winners": 0.3, "close_contests": 0.15, "identical_bids": 0.1}


class Segment(NamedTuple):
    """The tenders with one value of a column, or without a column the whole market."""

    column: str | None = None
    value: str | None = None


WHOLE = Segment()


@dataclass(frozen=True, eq=False)
class Evidence:
    """One trace in one group or segment.

    `contests` are those that it concerns, the ones that show it best first. `p_value` allows for all the
    searching that found it. `facts` fill the trace's sentence.
    """

    trace: str
    contests: Ints
    facts: Mapping[str, Any]
    p_value: float | None = None
    bidders: Ints = field(default_factory=lambda: np.empty(0, int))
    segment: Segment = WHOLE
    is_of_group: bool = (
        True  # It is about its bidders. Otherwise it is about its segment, whoever bids there.
    )
    is_strong: bool = False
