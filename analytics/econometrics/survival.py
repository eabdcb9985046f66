"""Hazard ratios and survival curves, on statsmodels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from analytics.arrays import Bools, Floats, Ints
from analytics.audits.audit import TooFew

MIN_EVENTS = 5


@dataclass(frozen=True)
class HazardRatio:
    """exp(coefficient), with its 95% interval and two-sided p, from `n` rows."""

    ratio: float
    ci_low: float
    ci_high: float
    p_value: float
    n: int


def discrete_hazard(event: Bools, group: Ints, effects: Sequence[Ints], cluster: Ints) -> list[HazardRatio]:
    """Each group's hazard against group 0, from one row per unit and period at risk.

    A complementary log-log model, which is proportional hazards seen at intervals, with a dummy for
    each level of each effect and clustered errors.
    """
    from statsmodels.genmod.families import Binomial, links
    from statsmodels.genmod.generalized_linear_model import GLM

    groups = int(group.max(initial=1))
    kept = _unseparated(event, effects)
    event, group, effects = event[kept], group[kept], [effect[kept] for effect in effects]
    require_events(event, group, groups, effects)
    levels = [effect[:, None] == np.unique(effect) for effect in effects]
    design = np.column_stack([np.ones(len(event)), *levels, dummies(group)])
    independent = _independent_columns(design)
    if not independent[-groups:].all():
        raise TooFew("the groups are never at risk at the same time")
    model = GLM(event.astype(float), design[:, independent], family=Binomial(links.CLogLog()))
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": cluster[kept]})
    return _ratios(fit, len(event))[-groups:]


def cox(time: Floats, event: Bools, covariates: Floats, entry: Floats | None = None) -> list[HazardRatio]:
    """Cox regression with Efron's ties. A row is at risk from `entry` to `time`."""
    from statsmodels.duration.hazard_regression import PHReg

    return _ratios(PHReg(time, covariates, event, entry=entry, ties="efron").fit(), len(time))


def kaplan_meier(duration: Ints, event: Bools) -> pl.DataFrame:
    """The share surviving each duration, from one row per unit and period at risk.

    Units may join late or leave for another group, as in Simon and Makuch's curves.
    """
    from statsmodels.duration.survfunc import SurvfuncRight

    steps = (
        pl.DataFrame({"duration": duration, "event": event})
        .group_by("duration")
        .agg(at_risk=pl.len(), exits=pl.col("event").sum())
        .sort("duration")
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        curve = SurvfuncRight(duration, event, entry=duration - 1)
    exit_times_passed = np.searchsorted(curve.surv_times, steps["duration"], side="right")
    return steps.with_columns(survival=np.append(1.0, curve.surv_prob)[exit_times_passed])


def dummies(group: Ints) -> Floats:
    """A 0/1 column for each group but group 0."""
    return (group[:, None] == np.arange(1, group.max() + 1)).astype(float)


def require_events(event: Bools, group: Ints, groups: int, effects: Sequence[Ints]) -> None:
    """Refuse a ratio that would run to 0 or infinity.

    Each group, and group 0 beside it, needs exits and stays in the levels that the two share.
    """
    for other in range(1, groups + 1):
        shared = np.ones(len(event), dtype=bool)
        for effect in effects:
            shared &= np.isin(effect, np.intersect1d(effect[group == 0], effect[group == other]))
        for rows, what in ((event, "exits"), (~event, "stays")):
            fewest = min(np.count_nonzero(shared & rows & (group == side)) for side in (0, other))
            if fewest < MIN_EVENTS:
                raise TooFew(f"one of the groups has {fewest} {what} to compare, and each needs {MIN_EVENTS}")


def _unseparated(event: Bools, effects: Sequence[Ints]) -> Bools:
    """Rows outside the levels where all or none have the event, whose dummies would be infinite."""
    kept = np.ones(len(event), dtype=bool)
    while True:
        before = kept.sum()
        for effect in effects:
            kept &= np.isin(effect, effect[kept & event]) & np.isin(effect, effect[kept & ~event])
        if kept.sum() == before:
            return kept


def _independent_columns(design: Floats) -> Bools:
    """The columns that are no combination of earlier ones."""
    gram = design.T @ design
    ranks = [np.linalg.matrix_rank(gram[:k, :k], hermitian=True) for k in range(1, len(gram) + 1)]
    return np.diff(ranks, prepend=0) > 0


def _ratios(fit: Any, n: int) -> list[HazardRatio]:
    return [
        HazardRatio(ratio, low, high, p_value, n)
        for ratio, (low, high), p_value in zip(
            np.exp(fit.params), np.exp(fit.conf_int()), fit.pvalues, strict=True
        )
    ]
