"""The part of a bid that public information explains: round effect, bidder effect and loadings."""

import numpy as np
from numba import njit
from scipy.sparse.linalg import LinearOperator, cg

from analytics.arrays import Floats, Ints
from analytics.dependence.panel import Panel

_TOLERANCE = 1e-8
_MAX_STEPS = 300


def round_mean_residuals(panel: Panel, group: Ints) -> Floats:
    """Least-squares residuals of b_it = mu_t + a_g + beta_g' x_it, where g = group[i].

    Round means are swept out, and the normal equations of the rest are solved by conjugate gradients.
    """
    starts, group = panel.walk.starts, group.astype(np.int32)
    sizes = np.bincount(group, panel.rounds_bid)
    shape = (len(sizes), 1 + panel.covariates.shape[1])
    covariates = _standardised(panel.covariates)
    centred, residuals = panel.within_rounds(panel.value), np.empty_like(panel.value)

    def gradient(effects: Floats, bids: float) -> Floats:
        terms = effects.reshape(shape)
        return _sweep(starts, panel.bidder, group, covariates, terms, bids, centred, residuals).ravel()

    scale = np.repeat(np.maximum(sizes, 1), shape[1])
    square = (len(scale), len(scale))
    effects, _ = cg(
        LinearOperator(square, lambda effects: -gradient(effects, 0.0), dtype=float),
        gradient(np.zeros(shape), 1.0),
        M=LinearOperator(square, lambda step: step / scale, dtype=float),
        rtol=_TOLERANCE,
        atol=_TOLERANCE * float(np.linalg.norm(centred)),
        maxiter=_MAX_STEPS,
    )
    gradient(effects, 1.0)
    rounding = 1e-6 * np.linalg.norm(centred) + 1e-13 * np.linalg.norm(panel.value)
    return residuals if np.linalg.norm(residuals) > rounding else np.zeros_like(residuals)


def kappa(panel: Panel, residuals: Floats) -> float:
    """sd(residual) / sd(explained) across bidders within rounds, so the round effect explains nothing."""
    explained = float(np.linalg.norm(panel.within_rounds(panel.value) - residuals))
    return float(np.linalg.norm(residuals)) / explained if explained else np.nan


def _standardised(covariates: Floats) -> Floats:
    spread = covariates.std(axis=0)
    varies = spread > 1e-12 * np.abs(covariates).max(axis=0)
    return np.ascontiguousarray((covariates - covariates.mean(axis=0)) / np.where(varies, spread, np.inf))


@njit(cache=True, nogil=True)
def _sweep(
    starts: Ints,
    bidder: Ints,
    group: Ints,
    covariates: Floats,
    effects: Floats,
    bids: float,
    values: Floats,
    residuals: Floats,
) -> Floats:
    """Fill `residuals` with bids * values - fitted, less its round's mean; return their sums by regressor."""
    sums = np.zeros_like(effects)
    for t in range(len(starts) - 1):
        total = 0.0
        for cell in range(starts[t], starts[t + 1]):
            g = group[bidder[cell]]
            gap = bids * values[cell] - effects[g, 0]
            for k in range(covariates.shape[1]):
                gap -= effects[g, k + 1] * covariates[cell, k]
            residuals[cell] = gap
            total += gap
        mean = total / (starts[t + 1] - starts[t])
        for cell in range(starts[t], starts[t + 1]):
            g = group[bidder[cell]]
            residuals[cell] -= mean
            sums[g, 0] += residuals[cell]
            for k in range(covariates.shape[1]):
                sums[g, k + 1] += residuals[cell] * covariates[cell, k]
    return sums
