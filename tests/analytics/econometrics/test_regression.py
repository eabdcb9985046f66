from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from statsmodels.regression.linear_model import WLS

from analytics.audits.audit import TooFew
from analytics.econometrics.regression import Fit, Model, fixed_effects_ols, overlap
from analytics.econometrics.sensitivity import oster_delta, robustness_value

MODEL = Model("y", "d", cluster="g", effects=("year",))


def panel(rng, rows=600):
    """No effect, with treatment and errors both shared within clusters."""
    g, year = rng.integers(40, size=rows), rng.integers(4, size=rows)
    d = rng.random(rows) < rng.random(40)[g]
    y = rng.normal(size=40)[g] + year + rng.normal(size=rows)
    return pl.DataFrame({"y": y, "d": d, "g": g, "year": year, "w": rng.uniform(0.5, 2, rows)})


def test_darfur_gives_the_published_estimate_and_robustness_value(real_data):
    rows = pl.read_csv(real_data / "reference" / "darfur.csv", infer_schema_length=None)
    controls = ("age", "farmer_dar", "herder_dar", "pastvoted", "hhsize_darfur", "female")
    rows = rows.cast({"directlyharmed": pl.Boolean})
    fit = fixed_effects_ols(rows, Model("peacefactor", "directlyharmed", "village", controls, ("village",)))
    assert fit.estimate == pytest.approx(0.0973158193, abs=1e-9)
    assert fit.estimate / fit.classical_t == pytest.approx(0.0232565378, abs=1e-9)
    assert fit.classical_df == 783
    assert robustness_value(fit) == pytest.approx(0.1387763539, abs=1e-9)


def test_weighted_and_clustered_it_equals_statsmodels_on_dummies():
    rows = panel(np.random.default_rng(0))
    design = rows.select("d", "year").to_dummies("year").to_numpy().astype(float)
    reference = WLS(rows["y"].to_numpy(), design, rows["w"].to_numpy()).fit(
        cov_type="cluster", cov_kwds={"groups": rows["g"].to_numpy()}, use_t=True
    )
    fit = fixed_effects_ols(rows, replace(MODEL, weights="w"))
    assert (fit.estimate, fit.ci_low, fit.ci_high, fit.p_value) == pytest.approx(
        (reference.params[0], *reference.conf_int()[0], reference.pvalues[0])
    )


def test_clustered_errors_leave_honest_panels_alone():
    rng = np.random.default_rng(1)
    fits = [fixed_effects_ols(panel(rng), MODEL) for _ in range(60)]
    assert sum(fit.p_value <= 0.05 for fit in fits) <= 9
    assert sum(abs(fit.classical_t) > 1.96 for fit in fits) > 9


@pytest.mark.parametrize(
    ("change", "model"),
    [
        ({"d": pl.col("year") > 1}, MODEL),
        ({"w": pl.col("d") * 2.0}, replace(MODEL, controls=("w",))),
        ({"y": pl.lit(3.0)}, MODEL),
        ({"d": pl.col("g") < 3}, MODEL),
        ({"year": pl.int_range(pl.len())}, MODEL),
    ],
    ids=["absorbed", "same_as_a_control", "constant_outcome", "three_treated_clusters", "all_singletons"],
)
def test_an_unidentified_coefficient_is_refused(change, model):
    with pytest.raises(TooFew):
        fixed_effects_ols(panel(np.random.default_rng(2)).with_columns(**change), model)


def test_overlap_keeps_cells_with_both_arms_and_weighs_controls_like_the_treated():
    rows = pl.DataFrame({"cell": [1, 1, 1, 2, 3, None, None], "d": [1, 0, 0, 1, 0, 1, 0]}).cast(
        {"d": pl.Boolean}
    )
    assert overlap(rows, "d", ["cell"])["weight"].to_list() == [1, 0.5, 0.5, 1, 1]


def fit_of(estimate, r2):
    return Fit(estimate, 0, 0, 1, 100, 1, 90, r2)


def test_oster_delta_follows_its_formula_and_caps_r2_at_one():
    assert oster_delta(fit_of(0.3, 0.2), fit_of(0.2, 0.5)) == pytest.approx(0.2 * 0.3 / (0.1 * 0.15))
    assert oster_delta(fit_of(0.3, 0.8), fit_of(0.2, 0.9)) == pytest.approx(2)


@pytest.mark.parametrize("long", [fit_of(0.064, 0.886), fit_of(0.0701, 0.95)])
def test_oster_delta_is_degenerate_when_the_controls_move_nothing(long):
    with pytest.raises(TooFew, match="degenerate"):
        oster_delta(fit_of(0.07, 0.879), long)
