"""The auditor ladder: what is left of a bid once the order's features have explained what they can."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from analytics.arrays import Floats

PAPERS_WEAK_FEATURES = ("size", "volatility")
RIDGE_PER_ROUND = 1e-3
FOLDS = 5
LEAST_UNEXPLAINED = 0.01

Form = Literal["linear", "quadratic", "flexible"]


class Auditor(NamedTuple):
    """A model of one agent's bid. All but the linear ones are cross-fitted."""

    name: str
    features: tuple[str, ...]
    form: Form = "linear"


def ladder(features: Sequence[str], weak: Sequence[str] = ()) -> tuple[Auditor, ...]:
    """The paper's A (linear in the `weak` features), B (linear) and C (quadratic), and our flexible D.

    Unless they are named, A sees size and volatility, or else the first two features by name.
    """
    every = tuple(sorted(features))
    weak = weak or (PAPERS_WEAK_FEATURES if set(PAPERS_WEAK_FEATURES) <= set(every) else every[:2])
    return (
        Auditor("A", tuple(weak)),
        Auditor("B", every),
        Auditor("C", every, "quadratic"),
        Auditor("D", every, "flexible"),
    )


def terms_of(form: Form, columns: int) -> int:
    """The slopes of a fit on so many columns. A flexible fit starts from the linear ones."""
    return columns + columns * (columns + 1) // 2 if form == "quadratic" else columns


def least_rounds(terms: int) -> int:
    return max(FOLDS, 2 * (terms + 1))


def residuals(bids: Floats, features: Floats, form: Form) -> Floats:
    """One series' bids less a linear or quadratic fit on its features (bids x columns).

    All are NaN if there are too few bids, or if the fit is exact.
    """
    if len(bids) < least_rounds(terms_of(form, features.shape[1])):
        return np.full(len(bids), np.nan)
    y, x = bids - bids.mean(), standardised(features)
    if form == "quadratic":
        return unless_exact(_cross_fitted(y, np.hstack([x, second_order(x)])), bids)
    return unless_exact(y - x @ np.linalg.lstsq(x, y)[0], bids)


def unless_exact(left: Floats, bids: Floats) -> Floats:
    """All NaN if under 1% of the bids' standard deviation is left.

    Such residuals are rounding or the fit's own bias, which every exact bidder would share.
    """
    scored = left[np.isfinite(left)]
    is_noisy = len(scored) > 1 and np.ptp(bids) > 0 and scored.std() > LEAST_UNEXPLAINED * bids.std()
    return left if is_noisy else np.full(len(left), np.nan)


def standardised(columns: Floats) -> Floats:
    """Centred and scaled, without the columns that do not vary."""
    varying = columns[:, np.ptp(columns, axis=0) > 1e-12 * np.abs(columns).max(axis=0)].astype(np.float64)
    return (varying - varying.mean(axis=0)) / varying.std(axis=0)


def second_order(columns: Floats) -> Floats:
    """The squares and products of the columns, standardised."""
    first, second = np.triu_indices(columns.shape[1])
    return standardised(columns[:, first] * columns[:, second])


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
