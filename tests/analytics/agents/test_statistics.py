from itertools import combinations, permutations, product

import numpy as np
import polars as pl
import pytest
from scipy.stats import binom, linregress, ttest_1samp

from analytics.agents.coupling import contrast, mean_correlation
from analytics.agents.rent import permutation_rent
from analytics.agents.temperature import covariance_trend, temperature_trend

TEMPERATURES = np.array([0, 0.3, 0.6, 1.0, 1.4])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def pairs_of(developers, rng):
    first, second = np.array(developers).T
    return pl.DataFrame({"developer_a": first, "developer_b": second, "correlation": rng.random(len(first))})


def test_a_balanced_interval_is_the_t_interval_over_developers(rng):
    same = pairs_of([(d, d) for d in range(7) for _ in range(3)], rng)
    reference = ttest_1samp(same["correlation"].to_numpy().reshape(7, 3).mean(axis=1), 0)
    estimate = mean_correlation(same)
    assert (estimate.ci_low, estimate.ci_high) == pytest.approx(tuple(reference.confidence_interval()))
    assert estimate.p_value == pytest.approx(reference.pvalue)


def test_the_contrast_equals_a_jackknife_done_the_long_way(rng):
    same = pairs_of([(d, d) for d in (0, 0, 1, 2, 3, 3, 3, 4)], rng)
    cross = pairs_of([*combinations(range(5), 2), (3, 3)], rng)

    def without(pairs, developer):
        return pairs.filter(pl.col("developer_a") != developer, pl.col("developer_b") != developer)[:, 2]

    whole = same["correlation"].mean() - cross["correlation"].mean()
    pseudo = [5 * whole - 4 * (without(same, d).mean() - without(cross, d).mean()) for d in range(5)]
    low, high = ttest_1samp(pseudo, 0).confidence_interval()
    estimate = contrast(same, cross)
    assert (estimate.value, estimate.ci_high - estimate.ci_low) == pytest.approx((whole, high - low))


@pytest.mark.parametrize("developers", [[(2, 2)] * 5, [(0, 1)] * 5, [(0, 1), (0, 2), (0, 3)]])
def test_no_interval_when_every_pair_rests_on_one_developer(developers, rng):
    estimate = mean_correlation(pairs_of(developers, rng))
    assert np.isfinite(estimate.value) and np.isnan([estimate.ci_low, estimate.p_value]).all()


def test_the_trend_test_equals_full_enumeration(rng):
    coupling, levels = rng.random((2, 3)), np.array([0, 0.3, 1.0])
    slopes = [[linregress(levels, order).slope for order in permutations(row)] for row in coupling]
    null = np.array([np.mean(each) for each in product(*slopes)])
    trend = temperature_trend(coupling, levels, draws=20_000, rng=rng)
    assert trend.value == pytest.approx(null[0])
    assert trend.p_value == pytest.approx(np.mean(np.abs(null) >= abs(null[0]) - 1e-12), abs=0.015)


def test_the_trend_test_ignores_differences_between_developers(rng):
    markets = rng.normal(0, 0.04, (100, 19, 5)) + rng.normal(0, 0.1, (100, 19, 1))
    alarms = sum(temperature_trend(m, TEMPERATURES, draws=99, rng=rng).p_value <= 0.05 for m in markets)
    assert alarms <= binom.ppf(0.999, 100, 0.05)


@pytest.mark.parametrize(("is_coupled", "expected"), [(True, 1 - (1 / 2) / (2 / 3)), (False, 0)])
def test_rent_of_two_uniform_bidders(is_coupled, expected, rng):
    bids = rng.random((20_000, 2))
    if is_coupled:
        bids[:, 1] = bids[:, 0]
    bids = np.vstack([np.column_stack([bids, np.full(len(bids), np.nan)]), np.full(3, np.nan)])
    assert permutation_rent(bids, bids - 0.5, draws=8, rng=rng) == pytest.approx([expected] * 2, abs=0.01)


def test_the_covariance_trend_is_a_t_test_of_weighted_slopes(rng):
    covariance, variance = rng.random((6, 5)), np.tile(1 + TEMPERATURES, (6, 1))
    slopes = [np.polyfit(TEMPERATURES, row, 1, w=1 / variance[0])[0] for row in covariance]
    trend = covariance_trend(covariance, variance, TEMPERATURES)
    assert (trend.value, trend.p_value) == pytest.approx((np.mean(slopes), ttest_1samp(slopes, 0).pvalue))
