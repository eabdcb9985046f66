"""The core statistics on your own arrays, lists or series. They are the ones that the audits run."""

import numpy as np
from numpy.typing import ArrayLike

from analytics.arrays import Bools, Floats, Ints
from analytics.dependence import concentration, correlation
from analytics.dependence.correlation import PairCorrelations
from analytics.dependence.panel import Panel
from analytics.dependence.reference import fit_reference
from analytics.dependence.sides import Setting
from analytics.dependence.verdicts import judge_pairs
from analytics.ranking import delong, metrics, strata
from analytics.ranking.delong import Estimate
from analytics.screening import inflation

__all__ = [
    "Estimate",
    "PairCorrelations",
    "auc",
    "auc_difference",
    "average_precision",
    "hhi",
    "pair_correlations",
    "residual_correlations",
    "volume_only_auc",
    "within_stratum_auc",
]


def auc(score: ArrayLike, label: ArrayLike) -> Estimate:
    """The AUC, with ties worth a half, and DeLong's variance and `interval`."""
    return delong.delong_auc(*_scored(score, label))


def auc_difference(first: ArrayLike, second: ArrayLike, label: ArrayLike) -> Estimate:
    """AUC(first) - AUC(second) on the same rows. Its `p_value` is DeLong's paired test."""
    return delong.delong_difference(_scored(first, label)[0], *_scored(second, label))


def average_precision(score: ArrayLike, label: ArrayLike) -> float:
    """As scikit-learn has it: tied rows enter together, so their order does not matter."""
    return metrics.average_precision(*_scored(score, label))


def within_stratum_auc(score: ArrayLike, label: ArrayLike, stratum: ArrayLike) -> float:
    """The AUC over the pairs of a positive and a negative that share a stratum; NaN if there is none."""
    scores, labels = _scored(score, label)
    return strata.within_stratum_auc(scores, labels, _codes(stratum, len(labels)))


def volume_only_auc(participations: ArrayLike, base_rate: float) -> float:
    """The AUC that bidding often earns by itself, if this share of the firms meets an anchor by chance."""
    counts = _numbers(participations)
    if not 0 < base_rate < 1 or counts.min() < 1 or (counts % 1).any():
        raise ValueError("participations must be whole numbers from 1, and base_rate between 0 and 1")
    return inflation.volume_only_auc(counts.astype(np.int64), base_rate)


def hhi(amount: ArrayLike, group: ArrayLike | None = None) -> float:
    """The sum of squared shares, from 0 to 1, of the amounts or of their totals by group."""
    amounts = _numbers(amount)
    if amounts.min() < 0 or not amounts.any():
        raise ValueError("amounts must not be negative or all zero")
    return concentration.hhi(
        amounts, np.arange(len(amounts)) if group is None else _codes(group, len(amounts))
    )


def pair_correlations(values: ArrayLike, min_overlap: int = 2) -> PairCorrelations:
    """Plain correlations between the columns of a matrix, each pair over the rows where neither is NaN."""
    return correlation.pair_correlations(_matrix(values), min_overlap)


def residual_correlations(bids: ArrayLike, min_overlap: int = 30) -> PairCorrelations:
    """Correlations of unexplained bids, under the audit's default estimator of the round effect.

    `bids` is rounds x bidders, with NaN for an absent bidder; pass logarithms to audit those. A pair that
    cannot be scored is NaN.
    """
    matrix = _matrix(bids)
    count = matrix.shape[1]
    found = PairCorrelations(np.full((count, count), np.nan), np.zeros((count, count), np.int64))
    rounds, bidders = np.nonzero(~np.isnan(matrix))
    if np.count_nonzero(np.bincount(bidders) >= min_overlap) < 2:
        return found
    numbers = (_codes(codes, len(codes)).astype(np.int32) for codes in (rounds, bidders))
    panel = Panel(next(numbers), next(numbers), matrix[rounds, bidders], np.empty((len(rounds), 0)))
    reference = fit_reference(panel, min_overlap)
    scored, _ = judge_pairs(reference, Setting(np.zeros(len(rounds))), min_overlap, np.random.default_rng(0))
    if scored:
        a, b = np.unique(bidders)[[reference.sums.a[scored.rows], reference.sums.b[scored.rows]]]
        found.correlation[a, b] = found.correlation[b, a] = scored.correlation
        found.shared_rounds[a, b] = found.shared_rounds[b, a] = scored.scored_rounds
    return found


def _numbers(values: ArrayLike) -> Floats:
    numbers = np.asarray(values, dtype=np.float64)
    if numbers.ndim != 1 or not len(numbers) or not np.isfinite(numbers).all():
        raise ValueError("expected one or more finite numbers in one dimension")
    return numbers


def _matrix(values: ArrayLike) -> Floats:
    matrix = np.asarray(values, dtype=np.float64)
    if matrix.ndim != 2:
        raise ValueError("expected a matrix of rounds x bidders")
    return matrix


def _scored(score: ArrayLike, label: ArrayLike) -> tuple[Floats, Bools]:
    scores, labels = _numbers(score), _numbers(label)
    if len(scores) != len(labels) or set(np.unique(labels)) != {0, 1}:
        raise ValueError("label must be as long as score, and hold both 0 and 1 and nothing else")
    return scores, labels == 1


def _codes(groups: ArrayLike, length: int) -> Ints:
    if np.shape(groups) != (length,):
        raise ValueError(f"expected {length} groups, one for each row")
    return np.unique(np.asarray(groups), return_inverse=True)[1]
