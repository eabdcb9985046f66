"""Factor adjustment: what is left of the floor once the leading principal components are removed."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from analytics.arrays import Floats
from analytics.dependence.correlation import pair_correlations
from analytics.dependence.pairs import floor
from analytics.dependence.panel import Panel

MAX_FACTORS = 5
BIDDERS_PER_FACTOR = 4
MAX_BIDDERS = 100
MAX_ROUNDS = 50_000


class Adjusted(NamedTuple):
    factors: int
    variance_share: float
    floor: float
    null_floor: float  # the same on shifted residuals: what removing the factors manufactures


def adjust_for_factors(panel: Panel, residuals: Floats, min_overlap: int, rng: Generator) -> Adjusted | None:
    """On the busiest bidders, over evenly spaced rounds in which they meet. None if they are too few."""
    busiest = np.argsort(-panel.rounds_bid, kind="stable")[:MAX_BIDDERS]
    busiest = busiest[panel.rounds_bid[busiest] >= min_overlap]
    factors = min(MAX_FACTORS, len(busiest) // BIDDERS_PER_FACTOR)
    if not factors:
        return None
    column = np.full(panel.bidders, -1, np.int8)
    column[busiest] = np.arange(len(busiest))
    chosen = column[panel.bidder] >= 0
    rounds = np.flatnonzero(np.bincount(panel.round, chosen) >= 2)
    if len(rounds) < min_overlap:
        return None
    rounds = rounds[:: -(-len(rounds) // MAX_ROUNDS)]
    row = np.full(len(panel.round_sizes), -1, np.int32)
    row[rounds] = np.arange(len(rounds))
    cells = np.flatnonzero(chosen & (row[panel.round] >= 0))

    matrix = np.full((len(rounds), len(busiest)), np.nan, order="F")
    matrix[row[panel.round[cells]], column[panel.bidder[cells]]] = residuals[cells]
    share, observed = _without_factors(matrix, factors, min_overlap)
    for series in matrix.T:
        present = np.flatnonzero(~np.isnan(series))
        series[present] = np.roll(series[present], rng.integers(max(len(present), 1)))
    return Adjusted(factors, share, observed, _without_factors(matrix, factors, min_overlap)[1])


def _without_factors(matrix: Floats, factors: int, min_overlap: int) -> tuple[float, float]:
    filled = np.where(np.isnan(matrix), 0, matrix)
    variances, directions = np.linalg.eigh(filled.T @ filled)
    leading, share = directions[:, -factors:], variances[-factors:].sum() / (variances.sum() or np.nan)
    if not share < 1 - 1e-9:
        return share, np.nan
    correlation = pair_correlations(matrix - (filled @ leading) @ leading.T, min_overlap).correlation
    return share, floor(correlation[np.triu_indices_from(correlation, 1)])
