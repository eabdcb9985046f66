import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analytics.dependence.copula import couple, coupled_normals, empirical_quantile
from analytics.dependence.correlation import pair_correlations


@pytest.mark.parametrize("order", "CF")
def test_masked_correlations_equal_pandas(order):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(2500, 8)) + rng.normal(size=(2500, 1))
    values[rng.random(values.shape) < 0.4] = np.nan
    values[:1500, 0] = values[25:, 1] = values[:, 2] = np.nan  # late, brief and absent
    values[:, 3] = 0.1
    frame = pd.DataFrame(values)
    found = pair_correlations(np.asarray(values, order=order), min_overlap=30)
    np.testing.assert_allclose(found.correlation, frame.corr(min_periods=30), atol=1e-12)
    np.testing.assert_array_equal(
        found.shared_rounds, frame.notna().T.astype(int) @ frame.notna().astype(int)
    )


def test_a_large_level_costs_no_precision():
    values = np.random.default_rng(1).normal(size=(500, 3))
    np.testing.assert_allclose(pair_correlations(values + 1e9).correlation, np.corrcoef(values.T), atol=1e-6)


@pytest.mark.parametrize("rho", [0, 0.6, 1])
def test_the_copula_couples_and_keeps_the_marginal(rho):
    rng = np.random.default_rng(2)
    draws = couple(rng.standard_normal(20_000), rng.standard_normal((20_000, 2)), rho, stats.expon.ppf)
    assert stats.kstest(draws[:, 0], "expon").pvalue > 0.001
    assert stats.kendalltau(*draws.T).statistic == pytest.approx(2 / np.pi * np.arcsin(rho), abs=0.015)


def test_each_member_draws_from_its_own_sample():
    quantile = empirical_quantile(np.array([3.0, 1.0]), np.array([30.0, 10.0, 20.0]))
    assert quantile(np.array([[0, 0], [0.4, 0.4], [1, 1]])).tolist() == [[1, 10], [1, 20], [3, 30]]


def test_a_coupling_outside_0_to_1_is_refused():
    with pytest.raises(ValueError, match="between 0 and 1"):
        coupled_normals(np.zeros(1), np.zeros((1, 2)), -0.1)
