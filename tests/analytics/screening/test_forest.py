import numpy as np
import polars as pl
import pytest

from analytics.ranking.metrics import auc
from analytics.screening.cases import case_folds, random_folds
from analytics.screening.forest import firm_features, item_moments, out_of_fold


def test_a_firms_features_are_the_mean_moments_of_its_items_with_two_prices():
    entries = pl.DataFrame(
        {"item_id": [0, 0, 0, 1, 1, 2, 2, 2], "price": [6.0, 1, 2, 4, None, 0.1, 0.1, 0.1]}
    )
    firms, features = firm_features(
        item_moments(entries), np.array([0, 0, 1, 1, 2]), np.array([3, 4, 4, 5, 4])
    )
    sd = 7**0.5
    first = np.array([sd / 3, 6 / sd**3, 98 / 3 / 49 - 3, 5 / 3, np.log(6), np.log(2)])
    assert firms.tolist() == [3, 4]
    assert features == pytest.approx(np.array([[*first, 0], [*first / 2, sd / 3 / 2**0.5]]))


def test_the_forest_finds_a_pattern_and_remembers_no_labels():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(400, 3))
    pattern, noise = np.abs(features[:, 0]) > 1, rng.random(400) < 0.3
    assert auc(out_of_fold(features, pattern, random_folds(pattern, rng), rng), pattern) > 0.95
    assert auc(out_of_fold(features, noise, random_folds(noise, rng), rng), noise) < 0.6


def test_case_folds_split_no_case_and_share_one_base_rate():
    case = np.repeat(np.arange(-1, 12), [2_000, 200, *[10] * 11])
    label = (case >= 0) | (np.arange(len(case)) < 20)
    fold = case_folds(label, case, np.random.default_rng(0))
    assert all(len(set(fold[case == code])) == 1 for code in range(12))
    assert np.bincount(fold, label) / np.bincount(fold) == pytest.approx([label.mean()] * 8, abs=0.015)
