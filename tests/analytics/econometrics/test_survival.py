import math

import numpy as np
import polars as pl
import pytest

from analytics.audits.audit import TooFew
from analytics.econometrics.survival import cox, discrete_hazard, kaplan_meier
from analytics.ranking.delong import Z_95


def test_rossi_gives_the_published_cox_coefficients_and_errors(real_data):
    rows = pl.read_csv(real_data / "reference" / "rossi.csv")
    fits = cox(
        rows["week"].to_numpy(), rows["arrest"].to_numpy(), rows.drop("week", "arrest").to_numpy() * 1.0
    )
    assert [math.log(fit.ratio) for fit in fits] == pytest.approx(
        [-0.3794222, -0.0574377, 0.3138998, -0.1497957, -0.4337039, -0.0848711, 0.0914971], abs=1e-6
    )
    assert [math.log(fit.ci_high / fit.ratio) / Z_95 for fit in fits] == pytest.approx(
        [0.19138, 0.02200, 0.30799, 0.21222, 0.38187, 0.19576, 0.02865], abs=1e-5
    )


def test_with_one_period_the_ratio_is_that_of_the_log_survivals():
    group, place = np.repeat([0, 1], 100), np.arange(200)
    event = place % 100 < np.where(group, 20, 50)
    (fit,) = discrete_hazard(event, group, [np.zeros(200, int)] * 2, place)
    assert fit.ratio == pytest.approx(math.log(0.8) / math.log(0.5))


def test_a_period_in_which_everyone_leaves_is_set_aside():
    place = np.arange(300)
    period = place // 100
    (fit,) = discrete_hazard((period == 2) | (place % 5 == 0), place % 2, [period], place)
    assert (fit.n, fit.ratio) == (200, pytest.approx(1))


def test_equal_hazards_raise_few_alarms():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(100):
        period = rng.integers(3, size=400)
        group, event = rng.random((2, 400)) < 0.2 + 0.25 * period
        alarms += discrete_hazard(event, group * 1, [period], np.arange(400))[0].p_value <= 0.05
    assert alarms <= 13


def test_groups_that_cannot_be_compared_are_refused():
    place = np.arange(200)
    group = place // 100
    with pytest.raises(TooFew, match="0 exits"):
        discrete_hazard(place < 50, group, [], place)
    with pytest.raises(TooFew, match="0 exits"):
        discrete_hazard(place % 2 == 0, group, [group], place)
    duration, year = np.array([[0, 1, 1, 2], [0, 1, 0, 1]])[:, place // 50]
    with pytest.raises(TooFew, match="never at risk at the same time"):
        discrete_hazard(place % 2 == 0, group, [duration, year], place)


def test_the_curve_multiplies_the_shares_that_stay_even_when_units_join_late():
    duration = np.repeat([1, 2, 3, 5], [2, 4, 10, 2])
    event = np.isin(np.arange(18), [2, 6, 7, 16, 17])
    assert kaplan_meier(duration, event).rows() == [
        (1, 2, 0, 1),
        (2, 4, 1, pytest.approx(0.75)),
        (3, 10, 2, pytest.approx(0.6)),
        (5, 2, 2, pytest.approx(0)),
    ]
