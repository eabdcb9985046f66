"""The test behind a screen's conclusion: its within-stratum AUC against what chance gives in this market.

Chance is the shuffle, corrected twice. Both corrections only make a claim of signal harder.
"""

from collections.abc import Sequence
from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from analytics.arrays import Bools, Floats, Ints
from analytics.ranking.bins import crossed
from analytics.ranking.metrics import ratio
from analytics.ranking.permutation import NullTest
from analytics.ranking.strata import centred_ranks, within_stratum_aucs
from analytics.screening.market import Market

LEVEL = 0.05
USUAL_POWER = 0.8
DISATTENUATION = 2.0
"""A firm's crowds are a noisy reading of its taste for them, so a slope on them understates that taste."""
WIDENING_DRAWS = 200


class Verdict(NamedTuple):
    test: NullTest
    allowance: float

    @property
    def has_signal(self) -> bool:
        return self.test.p_value <= LEVEL


class Power(NamedTuple):
    """How often screens planted at one AUC were found, and the AUC that they reached on average."""

    planted: float
    realised: float
    found: float


class Chance:
    """What chance gives among some exposed firms, from their label and its shuffles (one per row).

    Allowance: a band holds an item's bidder count only roughly, and the count is a noisy reading of an appeal
    that draws anchors too. What a firm's habit of entering crowded tenders earns above its own shuffles
    measures this. A null is raised by that much, times twice the slope of the screen's ranks on the habit's,
    kept within 0 and 1. The slope is taken among firms of one stratum and label, so that a true signal adds
    nothing to it. The habit of entering large tenders is treated alike, and the larger allowance holds.

    Widening: anchors keep to kinds of items that the data does not name. The real label then lies further
    from the mean shuffle than shuffles do, and every null is stretched by the ratio of the two.
    """

    def __init__(self, label: Bools, shuffled: Bools, stratum: Ints, habits: Floats) -> None:
        self._labels, self._stratum = np.vstack([label, shuffled]), stratum
        ranks = centred_ranks(habits, stratum)
        aucs = self._aucs(ranks, len(shuffled))
        self._earned = np.maximum(0, aucs[:, 0] - aucs[:, 1:].mean(axis=1))
        alike = crossed(stratum, label.astype(np.int64))
        self._habits = ranks - [(np.bincount(alike, habit) / np.bincount(alike))[alike] for habit in ranks]
        self.widening = _widening(self._labels[: WIDENING_DRAWS + 1], stratum)

    def judge(self, scores: Floats, draws: int | None = None) -> list[Verdict]:
        """The verdict on each row of `scores`, against the first `draws` shuffles or all."""
        ranks = centred_ranks(scores, self._stratum)
        slopes = np.nan_to_num(ratio(ranks @ self._habits.T, np.square(self._habits).sum(axis=1)))
        allowances = (np.clip(DISATTENUATION * slopes, 0, 1) * self._earned).max(axis=1)
        verdicts = []
        for auc, allowance in zip(self._aucs(ranks, draws or len(self._labels)), allowances, strict=True):
            null = auc[1:] + (self.widening - 1) * (auc[1:] - auc[1:].mean()) + allowance
            verdicts.append(Verdict(NullTest(float(auc[0]), null.clip(0, 1)), float(allowance)))
        return verdicts

    def power(self, planted: float, *, screens: int, draws: int, rng: Generator) -> Power:
        """Run this same test on screens that are noise but for a signal of the planted AUC."""
        verdicts = self.judge(planted_scores(self._labels[0], planted, screens, rng), draws)
        realised = np.mean([verdict.test.observed for verdict in verdicts])
        return Power(planted, float(realised), sum(verdict.has_signal for verdict in verdicts) / screens)

    def _aucs(self, ranks: Floats, draws: int) -> Floats:
        """Against the label and then each shuffle. One that leaves no pair to compare gives 0.5."""
        return np.nan_to_num(within_stratum_aucs(ranks, self._labels[: draws + 1], self._stratum), nan=0.5)


def habits_of(market: Market) -> Floats:
    """Two rows with a column per firm: how crowded a candidate's items are, and how large their tenders.

    Each is the mean over its items of a log count (of bidders; of items) less the mean of the item's cell.
    """
    cell, entries = market.cells["medium"], market.candidate_entries
    habits = []
    for count in (market.bidders, np.bincount(market.tender)[market.tender]):
        size = np.log(count)
        usual = ratio(np.bincount(cell, size), np.bincount(cell))
        habits.append(
            np.bincount(entries.firm, size[entries.item] - usual[cell[entries.item]], entries.firms)
        )
    return (np.array(habits) / market.tenders_count).round(9)


def planted_scores(label: Bools, auc: float, screens: int, rng: Generator) -> Floats:
    """Rows of normal noise, higher for positives by the sqrt(2) x probit(auc) that gives this AUC."""
    return rng.standard_normal((screens, len(label))) + label * 2**0.5 * NormalDist().inv_cdf(auc)


def detectable_auc(curve: Sequence[Power]) -> float | None:
    """The realised AUC at which power first reaches 80%, by interpolation; None if it never does."""
    for below, above in pairwise(curve):
        if above.found >= USUAL_POWER:
            return float(np.interp(USUAL_POWER, [below.found, above.found], [below.realised, above.realised]))
    return None


def _widening(labels: Bools, stratum: Ints) -> float:
    """How much further a random screen's AUC strays from its mean on the first label than on the others.

    The AUC is linear in the ranks, with the weights below, and a random rank's variance goes as n (n + 1).
    """
    sizes = np.bincount(stratum)
    positives = np.array([np.bincount(stratum, label) for label in labels])
    pairs = (positives * (sizes - positives)).sum(axis=1, keepdims=True)
    weights = (labels - ratio(positives, sizes)[:, stratum]) / np.maximum(pairs, 1)
    strays = (np.square(weights - weights.mean(axis=0)) * (sizes * (sizes + 1))[stratum]).sum(axis=1)
    return float(np.fmax(1, np.sqrt(ratio(strays[0], strays[1:].mean()))))
