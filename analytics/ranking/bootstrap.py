"""The bootstrap of AUC and average precision, drawn over tie groups rather than rows."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from analytics.arrays import Bools, Floats, Ints
from analytics.draws import in_chunks
from analytics.ranking.metrics import Ranking, tied_auc


class Resampled(NamedTuple):
    auc: Floats
    average_precision: Floats


def bootstrap(score: Floats | Ints, label: Bools, *, draws: int, rng: Generator) -> Resampled:
    """Both figures on each resample, which draws either class with replacement and keeps its size.

    Neither figure depends on the order of the negatives between two positives, so each such run is one group.
    """
    group = Ranking(score).group
    has_positive = np.bincount(group, label) > 0
    run = np.cumsum(has_positive | np.roll(has_positive, 1))[group]
    classes = [np.bincount(run[side], minlength=run.max() + 1) for side in (label, ~label)]

    def draw(count: int, rng: Generator) -> Floats:
        positive, negative = (_resample(sizes, count, rng) for sizes in classes)
        found = positive.cumsum(axis=1)
        precision = found / np.maximum(found + negative.cumsum(axis=1), 1)
        return np.column_stack(
            [tied_auc(positive, negative), (positive * precision).sum(axis=1) / found[:, -1]]
        )

    return Resampled(*in_chunks(draw, draws, rng).T)


def _resample(sizes: Ints, count: int, rng: Generator) -> Ints:
    drawn = np.zeros((count, len(sizes)), np.int64)
    drawn[:, sizes > 0] = rng.multinomial(sizes.sum(), sizes[sizes > 0] / sizes.sum(), count)
    return drawn
