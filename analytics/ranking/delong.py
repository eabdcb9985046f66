"""The variance of an AUC, and the paired test of two (DeLong, DeLong and Clarke-Pearson, 1988)."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from analytics.arrays import Bools, Floats, Ints
from analytics.ranking.bins import members
from analytics.ranking.metrics import Ranking

Z_95 = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    value: float
    variance: float

    @property
    def interval(self) -> tuple[float, float]:
        """The normal 95% interval."""
        margin = Z_95 * math.sqrt(self.variance)
        return self.value - margin, self.value + margin

    @property
    def p_value(self) -> float:
        """Two-sided, against a true value of 0."""
        if self.variance == 0:
            return 1.0 if self.value == 0 else math.nan
        return math.erfc(abs(self.value) / math.sqrt(2 * self.variance))


def delong_auc(score: Floats | Ints, label: Bools) -> Estimate:
    """The AUC and its variance. Each class needs two rows."""
    return _estimate(_placements(score, label), label)


def delong_difference(first: Floats | Ints, second: Floats | Ints, label: Bools) -> Estimate:
    """AUC(first) - AUC(second) on the same rows, and its variance."""
    return _estimate(_placements(first, label) - _placements(second, label), label)


def delong_within(score: Floats | Ints, label: Bools, stratum: Ints) -> Estimate:
    """The within-stratum AUC and its variance: each row's placement weighs by the pairs that it is in."""
    placements, pairs = np.zeros(len(label)), np.zeros(len(label))
    for rows in members(stratum):
        side = label[rows]
        if side.any() and not side.all():
            placements[rows] = _placements(score[rows], side)
            pairs[rows] = np.where(side, (~side).sum(), side.sum())
    if not pairs.any():
        return Estimate(math.nan, math.nan)
    weight = pairs / pairs[label].sum()
    value = (weight * placements)[label].sum()
    return Estimate(float(value), float(np.square(weight * (placements - value)).sum()))


def _placements(score: Floats | Ints, label: Bools) -> Floats:
    """For each row, the share of the other class against which it is ranked correctly."""
    group = Ranking(score).group
    positive, negative = (np.bincount(group, side) / side.sum() for side in (label, ~label))
    negatives_below = 1 - np.cumsum(negative) + negative / 2
    positives_above = np.cumsum(positive) - positive / 2
    return np.where(label, negatives_below[group], positives_above[group])


def _estimate(placements: Floats, label: Bools) -> Estimate:
    variance = sum(placements[side].var(ddof=1) / side.sum() for side in (label, ~label))
    return Estimate(float(placements[label].mean()), float(variance))
