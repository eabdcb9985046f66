"""The logistic regression that several audits fit."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from analytics.arrays import Bools, Floats, Ints

WEAK_PENALTY = 1e-3
"""Keeps a fit finite where a feature separates the classes or repeats another."""


def log_odds(features: Sequence[Floats | Ints | Bools], label: Bools) -> Floats:
    """The fitted log odds of each row: a constant and a slope on each feature."""
    columns = np.column_stack(
        [np.ones(len(label)), *(_standardised(each.astype(float)) for each in features)]
    )

    def loss(slopes: Floats) -> tuple[float, Floats]:
        odds, pull = columns @ slopes, WEAK_PENALTY * slopes
        value = (np.logaddexp(0, odds) - label * odds).sum() + pull @ slopes / 2
        return value, (expit(odds) - label) @ columns + pull

    def curvature(slopes: Floats) -> Floats:
        chance = expit(columns @ slopes)
        return columns.T * (chance * (1 - chance)) @ columns + WEAK_PENALTY * np.eye(len(slopes))

    start = np.zeros(columns.shape[1])
    fit = minimize(loss, start, method="trust-exact", jac=True, hess=curvature, tol=1e-7)
    # Row by row rather than by a matrix product, so that equal rows stay exactly tied.
    return (columns * fit.x).sum(axis=1)


def _standardised(values: Floats) -> Floats:
    scaled = (values / (np.abs(values).max() or 1)).round(12)
    return (scaled - scaled.mean()) / scaled.std() if np.ptp(scaled) else np.zeros(len(values))
