"""The auditor ladder: what is left of a bid once the order's features have explained what they can."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analytics.arrays import Floats

PAPERS_WEAK_FEATURES = ("size", "volatility")
RIDGE_PER_ROUND = 1e-3
FOLDS = 5
LEAST_UNEXPLAINED = 0.01


class Auditor(NamedTuple):
    """A model of one agent's bid. A flexible one adds squares and interactions, and is cross-fitted."""

    name: str
    features: tuple[str, ...]
    is_flexible: bool = False

    @property
    def terms(self) -> int:
        count = len(self.features)
        return count + count * (count + 1) // 2 if self.is_flexible else count

    @property
    def least_rounds(self) -> int:
        return 2 * (self.terms + 1)


def ladder(features: Sequence[str], weak: Sequence[str] = ()) -> tuple[Auditor, Auditor, Auditor]:
    """A is linear in the `weak` features, B is linear in all of them, and C is flexible in all of them.

    Unless they are named, A sees size and volatility, or else the first two features by name.
    """
    every = tuple(sorted(features))
    weak = weak or (PAPERS_WEAK_FEATURES if set(PAPERS_WEAK_FEATURES) <= set(every) else every[:2])
    return Auditor("A", tuple(weak)), Auditor("B", every), Auditor("C", every, is_flexible=True)


def residuals(bids: Floats, features: Floats, auditor: Auditor) -> Floats:
    """One agent's bids (rounds) less the auditor's fit on its features (rounds x features); NaN is missing.

    All are NaN if there are too few rounds, or if under 1% of the bids' standard deviation is left:
    such residuals are rounding or the ridge's own bias, which every exact bidder would share.
    """
    features = features[:, np.isfinite(features).any(axis=0)]
    rounds = np.flatnonzero(np.isfinite(bids) & np.isfinite(features).all(axis=1))
    result = np.full(len(bids), np.nan)
    if len(rounds) < max(FOLDS, auditor.least_rounds):
        return result

    y, x = bids[rounds] - bids[rounds].mean(), _standardised(features[rounds])
    if auditor.is_flexible:
        first, second = np.triu_indices(x.shape[1])
        left = _cross_fitted(y, np.hstack([x, _standardised(x[:, first] * x[:, second])]))
    else:
        left = y - x @ np.linalg.lstsq(x, y)[0]
    if np.ptp(y) > 0 and left.std() > LEAST_UNEXPLAINED * y.std():
        result[rounds] = left
    return result


def _standardised(columns: Floats) -> Floats:
    """Centred and scaled, without the columns that do not vary."""
    varying = columns[:, np.ptp(columns, axis=0) > 1e-12 * np.abs(columns).max(axis=0)]
    return (varying - varying.mean(axis=0)) / varying.std(axis=0)


def _cross_fitted(y: Floats, x: Floats) -> Floats:
    """Every fifth round's error under a ridge fit on the other rounds. The intercept is not penalised."""
    design = np.column_stack([np.ones(len(y)), x])
    penalised = np.diag(np.arange(design.shape[1]) > 0)
    gram, moment = design.T @ design, design.T @ y
    errors = np.empty_like(y)
    for held_out in (slice(fold, None, FOLDS) for fold in range(FOLDS)):
        rows = design[held_out]
        ridge = RIDGE_PER_ROUND * (len(y) - len(rows)) * penalised
        slopes = np.linalg.solve(gram - rows.T @ rows + ridge, moment - rows.T @ y[held_out])
        errors[held_out] = y[held_out] - rows @ slopes
    return errors
