"""AUC, average precision and the top of a ranking. An undefined figure is NaN."""

import numpy as np
from numba import njit

from analytics.arrays import Bools, Floats, Ints


class Ranking:
    """A score's tie groups, highest first, ready to be judged against many labels.

    Each method takes `positives`, a row of row numbers per label, and gives one figure per label.
    """

    def __init__(self, score: Floats | Ints) -> None:
        _, rising, sizes = np.unique(score, return_inverse=True, return_counts=True)
        self.group: Ints = len(sizes) - 1 - rising
        self.sizes: Ints = sizes[::-1]
        self.through: Ints = np.cumsum(self.sizes)

    @property
    def rank(self) -> Floats:
        """Each row's place, from 1 at the top. Tied rows share the mean of their places."""
        return (self.through - (self.sizes - 1) / 2)[self.group]

    def in_top(self, k: int) -> Floats:
        """Each row's chance of being among the first k when ties are broken at random."""
        return np.clip((k - self.through + self.sizes) / self.sizes, 0, 1)[self.group]

    def auc(self, positives: Ints) -> Floats:
        """The Mann-Whitney share of pairs in which the positive scores higher, a tie counting half."""
        rows, count = len(self.group), positives.shape[1]
        beaten = count * rows - self.rank.take(positives).sum(axis=1) - count * (count - 1) / 2
        return ratio(beaten, count * (rows - count))

    def average_precision(self, positives: Ints) -> Floats:
        """The mean over positives of the precision at the end of their tie group, as in scikit-learn."""
        return ratio(_summed_precision(self.group, self.through, positives), positives.shape[1])

    def hits(self, positives: Ints, k: int) -> Floats:
        """The expected number of positives among the first k."""
        return self.in_top(k).take(positives).sum(axis=1)


def auc(score: Floats | Ints, label: Bools) -> float:
    return float(Ranking(score).auc(positives_of(label))[0])


def average_precision(score: Floats | Ints, label: Bools) -> float:
    return float(Ranking(score).average_precision(positives_of(label))[0])


def precision_at(score: Floats | Ints, label: Bools, k: int) -> float:
    """The share of positives among the first k rows, or among all if there are fewer."""
    return float(ratio(Ranking(score).hits(positives_of(label), k), min(k, len(score)))[0])


def recall_at(score: Floats | Ints, label: Bools, k: int) -> float:
    return float(ratio(Ranking(score).hits(positives_of(label), k), int(label.sum()))[0])


def weighted_auc(score: Floats | Ints, positive: Floats, negative: Floats) -> float:
    """The AUC when each row counts as so much of a positive and so much of a negative."""
    group = Ranking(score).group
    return float(tied_auc(np.bincount(group, positive), np.bincount(group, negative)))


def tied_auc(positive: Floats | Ints, negative: Floats | Ints) -> Floats:
    """The AUC from the size of each class in each tie group, highest first along the last axis."""
    above = np.cumsum(positive, axis=-1) - positive / 2
    return ratio((above * negative).sum(axis=-1), positive.sum(axis=-1) * negative.sum(axis=-1))


def positives_of(label: Bools) -> Ints:
    """One label in the form that `Ranking` takes."""
    return np.flatnonzero(label)[None, :]


def ratio(top: Floats | Ints, bottom: Floats | Ints | float) -> Floats:
    """top / bottom, and NaN where bottom is 0."""
    return top / np.where(bottom == 0, np.nan, bottom)


@njit(cache=True, nogil=True)
def _summed_precision(group: Ints, through: Ints, positives: Ints) -> Floats:
    sums = np.zeros(len(positives))
    found = np.zeros(len(through), np.int32)
    for draw in range(len(positives)):
        for row in positives[draw]:
            found[group[row]] += 1
        so_far, total = 0, 0.0
        for tie in range(len(through)):
            if found[tie]:
                so_far += found[tie]
                total += found[tie] * so_far / through[tie]
                found[tie] = 0
        sums[draw] = total
    return sums
