"""The tests on margins: each against a reference, on a planted effect, and for false alarms."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.stats import binom, norm
from statsmodels.emplike.descriptive import DescStatUV

from analytics.leads.betting import positive_mean_p
from analytics.leads.closeness import tilt
from analytics.leads.hole import hole, lasting, near_ties, weights
from analytics.leads.noise import unexplained_noise

DRAWS = 300
AT_MOST = binom.ppf(0.999, DRAWS, 0.05)


def test_the_p_value_is_half_that_of_statsmodels_empirical_likelihood():
    gains = np.random.default_rng(0).uniform(-1, 1.4, 200)
    assert positive_mean_p(gains) == pytest.approx(
        DescStatUV(gains).test_mean(0, return_weights=True)[1] / 2, rel=1e-3
    )


def test_a_few_small_gains_prove_nothing_though_none_is_a_loss():
    assert positive_mean_p(np.full(20, 0.01)) > 0.2


@pytest.mark.parametrize("step", [0.1, 0.5, 1, 1.5, np.sqrt(3), 2, 3, 10])
def test_no_step_of_rounding_gives_a_flat_density_a_negative_weight(step):
    assert weights(step * np.arange(-500, 501), 1).sum() > -1e-9


def test_the_allowance_for_a_cost_advantage_is_the_weights_integral():
    """Margins at the null's own quantiles are no hole, though they are one against a flat density."""
    margins = np.abs(norm.ppf((np.arange(4000) + 0.5) / 4000, 2.0, 1))
    assert quad(lambda g: weights(g, 1.0) * norm.pdf(g, 2.0, 1), -9, 9)[0] < -0.1
    assert hole(margins).p_value < 1e-50
    assert hole(margins, noise=1).p_value == 1


def whole_steps(rng, n):
    return np.abs(np.diff(rng.normal(0, 1.5, (2, n)).round(), axis=0))[0]


@pytest.mark.parametrize("count", [20, 300])
@pytest.mark.parametrize("draw", [lambda rng, n: rng.random(n), whole_steps])
def test_flat_or_rounded_margins_have_no_hole(draw, count):
    rng = np.random.default_rng(1)
    assert sum(hole(draw(rng, count)).p_value <= 0.05 for _ in range(DRAWS)) <= AT_MOST


def test_covers_leave_a_hole_that_the_counts_show():
    margins = np.random.default_rng(2).uniform(0.01, 0.06, 100)
    found = hole(margins, noise=0.04)
    bound, near, wider = near_ties(margins, found.width)
    assert found.p_value < 1e-4
    assert (near, wider) == (np.sum(margins < bound), np.sum(margins < 2 * bound) - near)
    assert wider > 3 * near


def test_a_hole_is_dated_from_when_it_opened():
    rng = np.random.default_rng(3)
    covers = rng.uniform(0.01, 0.06, 150)
    runs = [
        lasting(np.concatenate([honest, covers]), 0.015) for honest in np.abs(rng.normal(0, 0.04, (21, 200)))
    ]
    assert np.median([abs(run.start - 200) for run in runs]) < 10
    assert {run.stop for run in runs} == {None}
    assert lasting(covers, 0.015) == slice(0, None)


@pytest.mark.parametrize("advantage", [0, 1, 2, 3])
def test_a_cheaper_incumbent_tilts_no_close_contest(advantage):
    rng = np.random.default_rng(4)
    leads = rng.normal(advantage, np.sqrt(2), (DRAWS, 400))
    assert sum(tilt(np.abs(lead), lead > 0, noise=1).p_value <= 0.05 for lead in leads) <= AT_MOST


def test_an_incumbent_that_wins_however_close_it_is_does():
    rng = np.random.default_rng(5)
    assert tilt(rng.uniform(0, 0.05, 300), rng.random(300) < 0.95, noise=0.03).p_value < 1e-3


def test_steady_levels_explain_a_fixed_order_and_not_a_rotation():
    margins, turn = np.random.default_rng(6).normal(0.05, 0.005, 90), np.arange(90) % 3
    fixed = unexplained_noise(margins, np.zeros(90, int), np.ones(90, int))
    assert fixed == pytest.approx(0.005 / np.sqrt(2), rel=0.2)
    assert unexplained_noise(margins, turn, (turn + 1) % 3) == pytest.approx(0.05 / np.sqrt(2), rel=0.1)
