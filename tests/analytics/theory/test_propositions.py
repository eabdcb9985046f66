import numpy as np
import pytest
from scipy import stats

from analytics.theory.auction import Auction
from analytics.theory.construction import member_noise, shared_draws
from analytics.theory.power import audit_power, marginal_p_values
from analytics.theory.process import process_law
from analytics.theory.regret import best_response, iterated_loadings, swap_regret
from analytics.theory.surplus import against_fixed_bid, coalition_surplus


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_shared_draw_depends_on_the_key_and_the_round_alone():
    draws = shared_draws("key", range(5000))
    assert shared_draws("key", [17])[0] == draws[17]
    assert stats.kstest(draws, "norm").pvalue > 0.01
    assert abs(np.corrcoef(draws, shared_draws("other", range(5000)))[0, 1]) < 0.05


@pytest.mark.parametrize("law", [stats.expon(), stats.beta(2, 5), stats.cauchy()])
@pytest.mark.parametrize("coupling", [0, 0.6, 1])
def test_members_couple_and_keep_any_marginal(law, coupling, rng):
    first, second = (member_noise("key", range(3000), coupling, law.ppf, own) for own in rng.spawn(2))
    assert stats.kstest(first, law.cdf).pvalue > 0.001
    assert stats.spearmanr(first, second).statistic == pytest.approx(
        6 / np.pi * np.arcsin(coupling / 2), abs=0.05
    )


def test_each_marginal_test_catches_the_fault_it_is_for(rng):
    honest = rng.standard_normal(2000)
    faults = [
        rng.exponential(size=2000) - 1,
        honest + 0.2,
        honest * 0.8,
        honest * 1.3,
        (honest + np.roll(honest, 1)) / np.sqrt(2),
        honest + 0.5 * np.sin(np.arange(2000)),
    ]
    assert np.diag([marginal_p_values(fault) for fault in faults]).max() < 1e-4
    assert marginal_p_values(honest)[0] == pytest.approx(stats.kstest(honest, "norm", method="asymp").pvalue)


def test_marginal_power_is_the_size_where_pairwise_power_is_one(rng):
    power = audit_power([0, 0.5, 1], 200, threshold=0.22, size=0.05, trials=600, rng=rng)
    assert power.marginal.min() > 0.01 and power.marginal.max() <= stats.binom.ppf(0.999, 600, 0.05) / 600
    assert power.pairwise[0] < 0.02 and power.pairwise[1:].tolist() == [1, 1]


def test_no_coupling_changes_exactly_nothing(rng):
    for paired in (
        coalition_surplus(Auction(3, 2, 0.1), 0, draws=1000, rng=rng),
        against_fixed_bid(0.9, 0, draws=1000, rng=rng),
    ):
        assert paired.coupled == paired.competitive


def test_the_counter_example_equals_its_integrals(rng):
    before, after = against_fixed_bid(0.9, 1, draws=400_000, rng=rng)
    assert before == pytest.approx((0.028 / 3, 2.729 / 3, 0.19), rel=0.02)
    assert after == pytest.approx((0.005, 0.905, 0.1), rel=0.02)


def test_only_a_persistent_shared_draw_leaves_a_trace(rng):
    fresh = process_law(1, 0, rounds=50_000, rng=rng)
    assert fresh.ks_p > 0.01 and max(abs(fresh.lag_1), abs(fresh.lag_2)) < 0.015
    assert process_law(0.9, 0.5, rounds=50_000, rng=rng).lag_1 == pytest.approx(0.401, abs=0.02)


@pytest.mark.parametrize("coupling", [0, 0.6, 1])
def test_the_best_response_loads_half_the_coupling(coupling, rng):
    loading, gain = best_response(Auction(2, 0, 0.03).draw(200_000, rng), 0.03, coupling)
    assert loading == pytest.approx(coupling / 2, abs=0.01)
    assert gain == pytest.approx(2 * (0.03 * (1 - coupling / 2)) ** 2, rel=0.03)


def test_best_responses_contract_to_the_competitive_bid(rng):
    loadings = iterated_loadings(Auction(2, 0, 0.03).draw(10_000, rng), 0.03, 1, steps=5)
    np.testing.assert_allclose(loadings, 0.5 ** np.arange(1, 6), atol=0.005)


@pytest.mark.parametrize("bins", [40, None])
def test_excess_regret_is_negative_and_falls_with_coupling(bins, rng):
    auction = Auction(2, 0, 0.1)
    draws = auction.draw(200_000, rng)
    regret = [swap_regret(auction, draws, coupling, bins).held_out for coupling in (0, 0.3, 0.6, 0.9)]
    assert regret[0] == pytest.approx(0.0084, abs=0.001)
    assert np.all(np.diff(regret) < 0)


def test_regret_in_equilibrium_is_only_overfitting(rng):
    auction = Auction(2, 0, 0)
    regret = swap_regret(auction, auction.draw(100_000, rng), 0, 160)
    assert regret.held_out < 0 < regret.in_sample
