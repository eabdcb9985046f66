"""Steps in a series are found and dated, and drift is not taken for one."""

import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.stats import binom

from analytics.leads.breaks import steps_in

COUNT = 400
DAYS = np.arange(COUNT)
DRIFTS = {
    "trend": lambda rng: np.linspace(0, 1.5, COUNT),
    "walk": lambda rng: rng.normal(0, 1 / np.sqrt(COUNT), COUNT).cumsum(),
    "serial dependence": lambda rng: lfilter([0.4], [1, -0.9], rng.normal(size=COUNT)),
}


@pytest.mark.parametrize("drift", DRIFTS)
def test_drift_is_no_step(drift):
    rng = np.random.default_rng(0)
    alarms = sum(bool(steps_in(rng.normal(size=COUNT) + DRIFTS[drift](rng), DAYS)) for _ in range(40))
    assert alarms <= binom.ppf(0.999, 40, 0.05)


def test_a_start_and_an_end_are_both_dated():
    steps = steps_in(np.random.default_rng(1).normal(size=COUNT) + 2 * ((DAYS >= 120) & (DAYS < 280)), DAYS)
    assert [step.place for step in steps] == pytest.approx([120, 280], abs=4)
    assert [step.size for step in steps] == pytest.approx([2, -2], abs=0.5)


def test_no_step_falls_within_a_day():
    [step] = steps_in(np.random.default_rng(2).normal(size=COUNT) + 3 * (DAYS >= 203), DAYS // 10)
    assert step.place == 200
