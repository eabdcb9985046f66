import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import SplineTransformer

from analytics.agents.flexible import KNOTS, flexible_residuals

ROUNDS = 200
POLICIES = {
    "step": lambda x: 6 * (x[:, 0] > 0.37),
    "bend": lambda x: 30 * np.abs(x[:, 0] - 0.63),
    "wave": lambda x: 3 * np.sin(7 * x[:, 0]),
    "product": lambda x: 20 * x[:, 0] * x[:, 1],
    "corner": lambda x: 9 * (x[:, 0] > 0.4) * (x[:, 1] > 0.3),
    "cap": lambda x: np.minimum(25 * x[:, 0] + 20 * x[:, 1], 22),
    "learning": lambda x: 300 / (20 + np.arange(len(x))),
}


def residuals(bids, features):
    """Both `bids` and the result are series x rounds."""
    series, rounds = np.indices(bids.shape).reshape(2, -1)
    return flexible_residuals(bids.ravel(), features[rounds], series, rounds, rounds).reshape(bids.shape)


def mean_correlation(left):
    scored = left[:, np.isfinite(left).all(axis=0)]
    assert scored.shape[1] > 0.85 * ROUNDS
    return np.corrcoef(scored)[np.triu_indices(len(left), 1)].mean()


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_where_nothing_is_added_it_is_a_cross_fitted_quadratic_spline(rng):
    x = rng.random((ROUNDS, 1))
    bids = 5 * x[:, 0] + rng.normal(size=ROUNDS)
    spline = SplineTransformer(degree=2, knots=np.quantile(x, [0, *KNOTS, 1], axis=0)).fit_transform(x)
    folds = PredefinedSplit(np.random.default_rng(0).permutation(ROUNDS) % 5)
    expected = bids - cross_val_predict(LinearRegression(), spline, bids, cv=folds)
    np.testing.assert_allclose(residuals(bids[None], x)[0], expected, atol=1e-3)


@pytest.mark.parametrize("policy", POLICIES.values(), ids=POLICIES)
def test_a_policy_that_the_series_share_leaves_no_correlation(policy, rng):
    x = rng.random((ROUNDS, 2))
    bids = policy(x) + rng.normal(0, 1.5, (9, ROUNDS))
    design = np.column_stack([np.ones(ROUNDS), x])
    assert mean_correlation(bids - (design @ np.linalg.lstsq(design, bids.T)[0]).T) > 0.4
    assert abs(mean_correlation(residuals(bids, x))) < 0.04


def test_noise_that_they_share_is_left_whole(rng):
    x = rng.random((ROUNDS, 2))
    noise = 0.5 * rng.normal(size=ROUNDS) + rng.normal(size=(9, ROUNDS))
    found = mean_correlation(residuals(POLICIES["step"](x) + noise, x))
    assert found == pytest.approx(mean_correlation(noise), abs=0.04)


def test_an_order_unlike_any_other_is_not_scored(rng):
    is_only_one = np.arange(ROUNDS)[:, None] == 7
    left = residuals(30 * is_only_one.T + rng.normal(size=(3, ROUNDS)), is_only_one)
    assert np.flatnonzero(np.isnan(left).any(axis=0)).tolist() == [7]


@pytest.mark.filterwarnings("error")
def test_an_exact_constant_or_short_series_has_no_residuals(rng):
    x = rng.random((ROUNDS, 2))
    assert np.isnan(residuals(x.T / 2, x)).all()
    assert np.isnan(residuals(np.ones((2, ROUNDS)), x)).all()
    assert np.isnan(residuals(rng.random((2, 5)), x)).all()
