"""Labels reshuffled within strata. Only the positives are drawn, so a draw costs no more than they do."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

import numpy as np
from numba import njit
from numpy.random import Generator

from analytics.arrays import Bools, Floats, Ints
from analytics.draws import add_one_p, in_chunks
from analytics.ranking.bins import grouped
from analytics.ranking.metrics import positives_of

Name = TypeVar("Name")
Statistic = Callable[[Ints], Floats]
"""From a row of positives' row numbers per label to a figure per label, like the methods of `Ranking`."""


class NullTest(NamedTuple):
    """A statistic beside its draws under a null."""

    observed: float
    null: Floats

    @property
    def p_value(self) -> float:
        return add_one_p(self.null, self.observed)


def stratified_permutation(
    statistics: Mapping[Name, Statistic], label: Bools, stratum: Ints, *, draws: int, rng: Generator
) -> dict[Name, NullTest]:
    """Each statistic against the same reshuffles of the label within strata."""
    rows, starts = grouped(stratum)
    quota = np.bincount(stratum[label], minlength=len(starts) - 1)

    def measure(positives: Ints) -> Floats:
        return np.column_stack([statistic(positives) for statistic in statistics.values()])

    def draw(count: int, rng: Generator) -> Floats:
        return measure(_pick(rows.copy(), starts, quota, rng.random((count, quota.sum()))))

    observed, null = measure(positives_of(label))[0], in_chunks(draw, draws, rng)
    return {name: NullTest(float(observed[i]), null[:, i]) for i, name in enumerate(statistics)}


@njit(cache=True, nogil=True)
def _pick(rows: Ints, starts: Ints, quota: Ints, uniform: Floats) -> Ints:
    """Per draw, `quota[h]` rows of each stratum h without replacement: a partial Fisher-Yates shuffle."""
    picked = np.empty(uniform.shape, np.int64)
    for draw in range(len(uniform)):
        taken = 0
        for stratum in range(len(quota)):
            first, end = starts[stratum], starts[stratum + 1]
            for place in range(first, first + quota[stratum]):
                other = place + int(uniform[draw, taken] * (end - place))
                rows[place], rows[other] = rows[other], rows[place]
                picked[draw, taken] = rows[place]
                taken += 1
    return picked
