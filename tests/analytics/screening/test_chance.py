"""The conclusion's error rates. benchmarks/calibration.py measures them on many more markets."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

from analytics.ranking.strata import centred_ranks, within_stratum_aucs
from analytics.screening.chance import Chance, Power, detectable_auc
from analytics.simulate.procurement import HOLLOW_SCREENS, PAPER_SIZE, SMALL
from tests.support.calibration import claims

MARKETS = 100


@pytest.fixture(scope="module")
def rates():
    return claims(SMALL, range(MARKETS)).rows_by_key("screen", named=True, unique=True)


@pytest.mark.parametrize("screen", ["frequent_loser", *HOLLOW_SCREENS])
def test_a_hollow_screen_is_credited_in_one_market_of_twenty_at_most(rates, screen):
    assert rates[screen]["raw_auc"] > 0.55
    assert rates[screen]["claimed"] * MARKETS <= binom.ppf(0.99, MARKETS, 0.05)


@pytest.mark.parametrize("screen", ["crowd_size", "crowd_taste"])
def test_the_shuffle_alone_would_credit_screens_that_follow_crowds(rates, screen):
    assert rates[screen]["without_allowance"] > 0.15


def test_entering_many_tenders_is_no_signal_where_tenders_have_many_items():
    claimed = dict(claims(replace(SMALL, items_per_tender=5), range(20))["screen", "claimed"].iter_rows())
    assert claimed["tender_count"] * 20 <= binom.ppf(0.99, 20, 0.05)
    assert claimed["real"] == 1


def test_an_auc_of_060_is_found_at_the_size_of_the_paper():
    real = claims(replace(PAPER_SIZE, planted_auc=0.6), range(10)).filter(screen="real").row(0, named=True)
    assert real["cobidders"] == pytest.approx(651, rel=0.15)
    assert real["within_stratum_auc"] == pytest.approx(0.6, abs=0.015)
    assert real["claimed"] >= 0.9


def test_the_null_is_widened_to_fit_a_label_that_shuffles_do_not_resemble():
    rng = np.random.default_rng(0)
    stratum, label = rng.integers(3, size=600), rng.random(600) < 0.1
    shuffled, noise = rng.random((199, 600)) < 0.3, rng.normal(size=(1_000, 600))
    plain = within_stratum_aucs(centred_ranks(noise, stratum), np.vstack([label, shuffled]), stratum)
    assert ((plain >= plain[:, :1]).mean(axis=1) <= 0.05).mean() > 0.1
    verdicts = Chance(label, shuffled, stratum, habits=np.zeros((1, 600))).judge(noise)
    assert np.mean([verdict.has_signal for verdict in verdicts]) == pytest.approx(0.05, abs=0.02)


def test_the_detectable_auc_is_read_off_the_realised_curve():
    curve = [Power(0.5, 0.5, 0.05), Power(0.55, 0.56, 0.6), Power(0.6, 0.62, 1.0)]
    assert detectable_auc(curve) == pytest.approx(0.59)
    assert detectable_auc(curve[:2]) is None
