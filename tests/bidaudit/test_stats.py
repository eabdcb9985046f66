import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from bidaudit import stats

SCORE, LABEL = [1, 1, 2, 3, 3, 5], [0, 1, 0, 0, 1, 1]


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pl.Series])
def test_rankings_match_scikit_learn_on_any_kind_of_array(kind):
    assert stats.auc(kind(SCORE), kind(LABEL)).value == pytest.approx(roc_auc_score(LABEL, SCORE))
    assert stats.average_precision(kind(SCORE), kind(LABEL)) == pytest.approx(
        average_precision_score(LABEL, SCORE)
    )
    assert stats.within_stratum_auc(kind(SCORE), kind(LABEL), kind(list("aabbbb"))) == pytest.approx(4 / 5)
    assert stats.auc_difference(kind(SCORE), kind(LABEL), kind(LABEL)).value == pytest.approx(2 / 3 - 1)


def test_concentration_and_volume():
    assert stats.hhi([1, 1, 2]) == 0.375
    assert stats.hhi([1, 1, 2], ["a", "a", "b"]) == 0.5
    assert stats.volume_only_auc([3] * 10, 0.2) == pytest.approx(0.5)
    assert stats.volume_only_auc([1] * 9 + [50], 0.2) > 0.6


def test_the_round_effect_is_taken_out_and_an_absent_bidder_keeps_its_place():
    rng = np.random.default_rng(0)
    bids = rng.normal(size=(2000, 1)) + rng.normal(0, 0.1, (2000, 12))
    bids[:, [3, 7]] += rng.normal(0, 0.1, (2000, 1))
    bids[:, 1] = np.nan
    assert stats.pair_correlations(bids).correlation[0, 2] > 0.98
    residual = stats.residual_correlations(bids).correlation
    assert residual[[3, 0], [7, 2]] == pytest.approx([0.5, 0], abs=0.06)
    assert np.isnan(residual[1]).all()


@pytest.mark.parametrize(
    ("score", "label"),
    [([1, 2], [1, 1]), ([1, 2], [1, 2]), ([1, np.nan], [0, 1]), ([1, 2, 3], [0, 1]), ([], [])],
)
def test_input_that_has_no_answer_is_refused(score, label):
    with pytest.raises(ValueError, match=r"label|finite"):
        stats.auc(score, label)
