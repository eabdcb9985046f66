import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import PolynomialFeatures, scale

from analytics.agents.ladder import ladder, residuals, terms_of
from analytics.simulate.agents import FEATURES

A, B, C, _ = ladder(FEATURES)


@pytest.fixture
def agent():
    rng = np.random.default_rng(0)
    features = rng.uniform(0, [500, 80, 10, 10, 12, 40], (200, 6))
    return features @ rng.normal(size=6) / 20 + features[:, 2] ** 2 / 9 + rng.normal(size=200), features


def test_the_ladder_is_the_papers():
    assert A.features == ("size", "volatility")
    assert [terms_of(each.form, len(each.features)) for each in (A, B, C)] == [2, 6, 27]


def test_the_ladder_takes_any_features():
    assert ladder(["z", "x", "y"])[0].features == ("x", "y")
    assert ladder(["z", "x", "y"], weak=["z"])[0].features == ("z",)


def test_a_linear_auditor_is_least_squares(agent):
    bids, features = agent
    expected = bids - LinearRegression().fit(features, bids).predict(features)
    np.testing.assert_allclose(residuals(bids, features, B.form), expected, atol=1e-9)


def test_the_strict_auditor_is_a_cross_fitted_ridge(agent):
    bids, features = agent
    terms = scale(PolynomialFeatures(2, include_bias=False).fit_transform(scale(features)))
    fitted = cross_val_predict(Ridge(alpha=1e-3 * 160), terms, bids, cv=PredefinedSplit(np.arange(200) % 5))
    np.testing.assert_allclose(residuals(bids, features, C.form), bids - fitted, atol=1e-9)


@pytest.mark.parametrize("form", [B.form, C.form])
def test_units_and_idle_features_change_nothing(agent, form):
    bids, features = agent
    other = np.column_stack([features * 1e6 + 1e9, np.full(200, 0.1)])
    np.testing.assert_allclose(residuals(bids, other, form), residuals(bids, features, form), atol=1e-7)


@pytest.mark.parametrize("form", [B.form, C.form])
def test_an_exact_constant_or_short_series_has_no_residuals(agent, form):
    bids, features = agent
    assert np.isnan(residuals(features[:, 0] / 2, features, form)).all()
    assert np.isnan(residuals(np.full(200, 0.1), features, form)).all()
    assert np.isnan(residuals(bids[:13], features[:13], form)).all()
