"""Labels reshuffled within strata. Only the positives are drawn, so a draw costs no more than they do."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.random import Generator

from analytics.arrays import Bools, Floats, Ints
from analytics.draws import add_one_p, in_chunks
from analytics.ranking.bins import grouped
from analytics.ranking.metrics import positives_of

BATCH_CELLS = 1 << 18

Statistic = Callable[[Ints], Floats]
"""From a row of positives' row numbers per label to a figure per label, like the methods of `Ranking`."""


class NullTest(NamedTuple):
    """A statistic beside its draws under a null."""

    observed: float
    null: Floats

    @property
    def p_value(self) -> float:
        return add_one_p(self.null, self.observed)


class Reshuffle:
    """Draws of the rows that are positive, with as many in each stratum as the label has."""

    def __init__(self, label: Bools, stratum: Ints) -> None:
        self._rows, self._starts = grouped(stratum)
        self._quota = np.bincount(stratum[label], minlength=len(self._starts) - 1)

    def batches(self, draws: int, rng: Generator) -> Iterator[Ints]:
        """A row of row numbers per draw, in batches of bounded size."""
        rows, positives = self._rows.copy(), int(self._quota.sum())
        step = max(1, BATCH_CELLS // max(1, positives))
        for done in range(0, draws, step):
            yield _pick(rows, self._starts, self._quota, rng.random((min(step, draws - done), positives)))


def stratified_permutation(
    statistics: Mapping[str, Statistic], label: Bools, stratum: Ints, *, draws: int, rng: Generator
) -> dict[str, NullTest]:
    """Each statistic against the same reshuffles of the label within strata."""
    reshuffle = Reshuffle(label, stratum)

    def measure(positives: Ints) -> Floats:
        return np.column_stack([statistic(positives) for statistic in statistics.values()])

    def draw(count: int, rng: Generator) -> Floats:
        return np.concatenate([measure(positives) for positives in reshuffle.batches(count, rng)])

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
