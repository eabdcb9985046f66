"""Fixed-effects least squares with clustered errors, and the weights that make it an overlap ATT."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import polars as pl

from analytics.audits.audit import TooFew

MIN_CLUSTERS = 10


@dataclass(frozen=True)
class Model:
    """Column names of `outcome ~ treatment + controls | effects`. The treatment is 0 or 1."""

    outcome: str
    treatment: str
    cluster: str
    controls: Sequence[str] = ()
    effects: Sequence[str] = ()
    weights: str | None = None


@dataclass(frozen=True)
class Fit:
    """The treatment's coefficient. The interval and two-sided p are clustered; t and df are classical."""

    estimate: float
    ci_low: float
    ci_high: float
    p_value: float
    n: int
    classical_t: float
    classical_df: int
    r2: float


def fixed_effects_ols(rows: pl.DataFrame, model: Model) -> Fit:
    """Fit the model on the rows that are not alone in a level of an effect."""
    with _logging_left_alone():
        from pyfixest import feols

    rows = without_singletons(rows, model.effects)
    _require_clusters(rows, model)
    # pyfixest drops the later of two collinear terms. That must be the treatment, or it would be
    # credited with a control's effect.
    terms = " + ".join([*model.controls, model.treatment])
    formula = f"{model.outcome} ~ {terms}" + (f" | {' + '.join(model.effects)}" if model.effects else "")
    used = {model.outcome, model.treatment, model.cluster, model.weights, *model.controls, *model.effects}
    data = rows.select(name for name in rows.columns if name in used).cast({model.treatment: pl.Float64})
    absorbed = TooFew("the fixed effects and controls leave no variation to compare")
    with warnings.catch_warnings(action="ignore"):
        try:
            fit = feols(formula, data.to_pandas(), vcov="iid", weights=model.weights, fixef_rm="none")
        except ValueError as error:
            if "collinear" in str(error):
                raise absorbed from error
            raise
        if model.treatment not in fit.coef() or fit._df_t < 1 or np.std(fit.resid()) < 1e-7:
            raise absorbed
        classical_t, classical_df = fit.tstat()[model.treatment], int(fit._df_t)
        row = fit.vcov({"CRV1": model.cluster}).tidy().loc[model.treatment]
    estimate, low, high, p_value = row[["Estimate", "2.5%", "97.5%", "Pr(>|t|)"]]
    return Fit(estimate, low, high, p_value, rows.height, classical_t, classical_df, fit._r2)


def without_singletons(rows: pl.DataFrame, effects: Sequence[str]) -> pl.DataFrame:
    """Rows that an effect does not fit exactly. The others say nothing, yet inflate R² and the clusters."""
    with _logging_left_alone():
        from pyfixest.core.detect_singletons import detect_singletons

    if not effects or rows.is_empty():
        return rows
    levels = rows.select(pl.col(effects).rank("dense").cast(pl.Int64)).to_numpy()
    return rows.filter(~detect_singletons(levels))


def overlap(rows: pl.DataFrame, treatment: str, cell: Sequence[str]) -> pl.DataFrame:
    """Rows of the cells that hold both arms, with a `weight`: 1 if treated, else treated / controls."""
    is_treated = pl.col(treatment)
    treated, controls = is_treated.sum().over(cell), (~is_treated).sum().over(cell)
    weight = pl.when(is_treated).then(1.0).otherwise(treated / controls)
    return rows.with_columns(weight=weight).filter((treated > 0) & (controls > 0))


def _require_clusters(rows: pl.DataFrame, model: Model) -> None:
    for arm, name in ((True, "treated"), (False, "untreated")):
        clusters = rows.filter(pl.col(model.treatment) == arm)[model.cluster].n_unique()
        if clusters < MIN_CLUSTERS:
            raise TooFew(
                f"{name} rows that can be compared lie in {clusters} clusters, "
                f"and clustered errors need {MIN_CLUSTERS}"
            )


@contextmanager
def _logging_left_alone() -> Iterator[None]:
    """On import pyfixest turns on INFO logging for the whole program, unless it finds a handler set."""
    logging.root.addHandler(guard := logging.NullHandler())
    try:
        yield
    finally:
        logging.root.removeHandler(guard)
