"""Auditor D, which lets the bids choose the shape of their fit.

Whatever a fit misses is missed for every deployment of a model, and passes for dependence. So the fit is
not shrunk, and its shape is searched for in all of the model's bids together, much as in Friedman's
"Multivariate Adaptive Regression Splines". Each series then gets coefficients of its own, since shared
coefficients would give the series a shared error.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import orth

from analytics.agents.ladder import FOLDS, least_rounds, second_order, standardised, unless_exact
from analytics.arrays import Bools, Floats, Ints

KNOTS = (0.2, 0.5, 0.8)
LEAST_GAIN = 15
"""The chi-square that a further term must earn. Noise reaches it in about one search of 20."""
PLAUSIBLE_GAIN = 4
"""A step could as well lie wherever it would earn this little less."""
WIDEST_STEP = 0.05
"""A step that could lie anywhere among a larger share of the orders is only patching a curve."""
MOST_ADDED_TERMS = 12
STEPS_WITH_PRODUCTS = 2
MOST_LEVERAGE = 2
"""A held-out round is not scored if its prediction has over twice the variance of a bid's noise."""
MOST_BENDS = 40
LEARNING_ROUNDS = 2.0 ** np.arange(1, 9)
"""A model may settle over so many rounds of a session."""
MOST_SEARCHED_ORDERS = MOST_CUTS = 1500


class _Candidates(NamedTuple):
    """Terms (orders x terms) that may join the fit. `step_in` is a step's feature, and -1 for the others."""

    terms: Floats
    step_in: Ints


def flexible_residuals(bids: Floats, features: Floats, series: Ints, rounds: Ints, places: Floats) -> Floats:
    """Each bid of one model less a fit on other rounds, or NaN where that fit cannot say.

    The arguments have a row for each bid. `places` is the round's place in its session, along which a
    model may drift.
    """
    left = np.full(len(bids), np.nan)
    orders, order = np.unique(np.column_stack([rounds, places, features]), axis=0, return_inverse=True)
    linear = standardised(orders[:, 2:])
    rows: list[Ints] = [np.flatnonzero(series == each) for each in np.unique(series)]
    rows = [own for own in rows if len(own) >= least_rounds(linear.shape[1]) and np.ptp(bids[own]) > 0]
    if not rows:
        return left

    # A cap or a floor bends the bid along a weighted sum of the features, and not along any one of them.
    level = linear @ np.linalg.lstsq(linear[order], bids - bids.mean())[0]
    base, candidates = _terms(linear, orders[:, 1:2], level, min(map(len, rows)))
    departure = _mean_departure(bids, base, order, rows)
    # Folds are drawn, because every fifth round could be all the orders of one kind.
    round_of = np.unique(orders[:, 0], return_inverse=True)[1]
    fold_of = np.random.default_rng(0).permutation(round_of.max() + 1)[round_of] % FOLDS
    for fold in range(FOLDS):
        known = np.flatnonzero((fold_of != fold) & np.isfinite(departure))
        known = known[:: 1 + len(known) // MOST_SEARCHED_ORDERS]
        added, is_unsure = _search(departure, base, candidates, known)
        design = np.hstack([base, standardised(added)])
        for own in rows:
            is_held_out = fold_of[order[own]] == fold
            fitted, scored = own[~is_held_out], own[is_held_out & ~is_unsure[order[own]]]
            left[scored] = bids[scored] - _predicted(
                bids[fitted], design[order[fitted]], design[order[scored]]
            )
    for own in rows:
        left[own] = unless_exact(left[own], bids[own])
    return left


def _terms(linear: Floats, places: Floats, level: Floats, rounds: int) -> tuple[Floats, _Candidates]:
    """The terms that every fit has, and those to search: steps, bends, and whatever the rounds cannot afford."""
    base, others = [np.ones((len(linear), 1)), linear], [places, np.exp(-places / LEARNING_ROUNDS)]
    if linear.shape[1] ** 2 <= MOST_CUTS:
        for richer in (second_order(linear), _curves(linear)):
            is_affordable = rounds >= 2 * least_rounds(sum(part.shape[1] for part in (*base, richer)))
            (base if is_affordable else others).append(richer)

    steps, step_in = [], []
    varying = [
        column
        for column in (*linear.T, *places.T, *standardised(level[:, None]).T)
        if len(np.unique(column)) > 2
    ]
    for number, column in enumerate(varying):
        cuts = np.unique(column)[:-1]
        beyond = column[:, None] - cuts[:: 1 + len(cuts) * len(varying) // MOST_CUTS]
        steps.append(beyond > 0)
        step_in += [number] * beyond.shape[1]
        others.append(beyond[:, :: 1 + beyond.shape[1] // MOST_BENDS].clip(0))
    terms = np.hstack([*steps, *others], dtype=np.float32)
    return np.hstack(base), _Candidates(terms, np.array(step_in + [-1] * (terms.shape[1] - len(step_in))))


def _curves(linear: Floats) -> Floats:
    """With the squares, these make a quadratic spline in each feature."""
    knots = np.quantile(linear, KNOTS, axis=0)
    return standardised(np.hstack([(linear - knot).clip(0) ** 2 for knot in knots]))


def _mean_departure(bids: Floats, base: Floats, order: Ints, rows: list[Ints]) -> Floats:
    """For each order, how far the series lie from their fits on `base`, in their own standard deviations."""
    total, count = np.zeros((2, len(base)))
    for own in rows:
        left = bids[own] - base[order[own]] @ np.linalg.lstsq(base[order[own]], bids[own])[0]
        total[order[own]] += left / max(left.std(), 1e-6 * bids[own].std())
        count[order[own]] += 1
    return total / np.where(count > 0, count, np.nan)


def _search(target: Floats, base: Floats, candidates: _Candidates, known: Ints) -> tuple[Floats, Bools]:
    """Forward selection on the `known` orders: the terms taken, and the orders on neither side of a step.

    The first steps that are taken bring their products with every other step in as candidates.
    """
    terms, step_in = candidates
    span = orth(base[known])
    left, fresh = _outside(span, target[known]), _outside(span, terms[known])
    added: list[int] = []
    is_unsure = np.zeros(len(base), bool)
    while terms.size and len(added) < min(MOST_ADDED_TERMS, (spare := len(known) - span.shape[1]) // 8):
        sizes = np.einsum("ij,ij->j", fresh, fresh)
        explained = np.divide((left @ fresh) ** 2, sizes, out=np.zeros_like(sizes), where=sizes > 1e-6)
        best = int(explained.argmax())
        noise = max((left @ left - explained[best]) / (spare - 1), 1e-9)
        if explained[best] < LEAST_GAIN * noise:
            break
        added.append(best)
        new = fresh[:, [best]] / np.sqrt(sizes[best])
        span, left, fresh = np.hstack([span, new]), _outside(new, left), _outside(new, fresh)
        if step_in[best] < 0:
            continue
        is_plausible = (step_in == step_in[best]) & (explained >= explained[best] - PLAUSIBLE_GAIN * noise)
        is_between = np.ptp(terms[:, is_plausible], axis=1) > 0
        if is_between.mean() <= WIDEST_STEP:
            is_unsure |= is_between
        if np.count_nonzero(step_in[added] >= 0) <= STEPS_WITH_PRODUCTS:
            is_step = candidates.step_in >= 0
            products = terms[:, [best]] * candidates.terms[:, is_step]
            terms, fresh = np.hstack([terms, products]), np.hstack([fresh, _outside(span, products[known])])
            step_in = np.append(step_in, candidates.step_in[is_step] + step_in.max() + 1)
    return terms[:, added], is_unsure


def _outside(span: Floats, values: Floats) -> Floats:
    """The part of the values that the orthonormal columns of `span` do not explain."""
    return values - span @ (span.T @ values)


def _predicted(bids: Floats, fitted: Floats, held_out: Floats) -> Floats:
    """Least squares, and NaN for an order unlike any that was fitted, such as the first of its kind."""
    gram = fitted.T @ fitted + 1e-6 * np.eye(fitted.shape[1])
    weights = np.linalg.solve(gram, held_out.T).T
    leverage = (weights * held_out).sum(axis=1)
    return np.where(
        leverage <= MOST_LEVERAGE, bids.mean() + weights @ (fitted.T @ (bids - bids.mean())), np.nan
    )
