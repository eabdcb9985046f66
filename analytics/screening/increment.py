"""What a screen adds to a model that knows only exposure."""

import numpy as np

from analytics.arrays import Bools, Floats, Ints
from analytics.ranking.delong import Estimate, delong_difference

WEAKEST_PENALTY = 1e6
"""Keeps a fit finite where a feature separates the classes or repeats the other."""


def nested_increment(score: Floats, exposure: Ints, label: Bools) -> Estimate:
    """In-sample AUC of the logit on ln(1 + exposure) and the score, less that on ln(1 + exposure) alone."""
    base = _standardised(np.log1p(exposure))
    return delong_difference(_log_odds([base, _standardised(score)], label), _log_odds([base], label), label)


def _standardised(values: Floats) -> Floats:
    scaled = values / (np.abs(values).max() or 1)
    return (scaled - scaled.mean()) / scaled.std() if np.ptp(scaled) else np.zeros(len(values))


def _log_odds(features: list[Floats], label: Bools) -> Floats:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=WEAKEST_PENALTY, tol=1e-8, max_iter=1000)
    slopes = model.fit(np.column_stack(features), label).coef_
    # Row by row rather than by a matrix product, so that equal rows stay exactly tied.
    return (np.column_stack(features) * slopes).sum(axis=1)
