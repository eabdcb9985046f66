from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from analytics.ranking.bins import crossed, grouped, quantile_bins
from analytics.ranking.metrics import Ranking, auc, average_precision, precision_at, recall_at, weighted_auc
from analytics.ranking.strata import aucs, matched_auc, within_stratum_auc

quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)
tied_rows = st.lists(st.tuples(st.integers(0, 4), st.booleans(), st.integers(0, 2)), max_size=40).map(
    lambda rows: [np.array(column) for column in zip((2, True, 0), (3, False, 0), *rows, strict=True)]
)


@quick
@given(tied_rows)
def test_auc_and_average_precision_equal_scikit_learn_on_tied_scores(rows):
    score, label, _ = rows
    assert auc(score, label) == pytest.approx(roc_auc_score(label, score), abs=1e-12)
    assert aucs(score, np.array([label, ~label])) == pytest.approx([auc(score, label), 1 - auc(score, label)])
    assert average_precision(score, label) == pytest.approx(average_precision_score(label, score), abs=1e-12)


@quick
@given(tied_rows)
def test_within_stratum_auc_equals_a_count_of_pairs(rows):
    score, label, stratum = rows
    pairs = label[:, None] & ~label & (stratum[:, None] == stratum)
    won = (1 + np.sign(score[:, None] - score)) / 2
    assert within_stratum_auc(score, label, stratum) == pytest.approx(won[pairs].mean())


@quick
@given(tied_rows, st.integers(1, 50))
def test_no_figure_depends_on_row_order(rows, k):
    def figures(score, label, stratum):
        pooled = [auc(score, label), average_precision(score, label), precision_at(score, label, k)]
        return [*pooled, within_stratum_auc(score, label, stratum), matched_auc(score, label, stratum)]

    order = np.random.default_rng(k).permutation(len(rows[0]))
    assert figures(*rows) == pytest.approx(figures(*(column[order] for column in rows)), abs=1e-12)


@pytest.mark.parametrize("k", [1, 2, 3, 5, 9])
def test_the_top_k_is_the_mean_over_all_ways_to_break_ties(k):
    score, label = np.array([3, 2, 2, 2, 1, 1]), np.array([0, 1, 1, 0, 1, 0], bool)
    hits = np.mean([label[np.lexsort((order, -score))][:k].sum() for order in permutations(range(6))])
    assert precision_at(score, label, k) == pytest.approx(hits / min(k, 6))
    assert recall_at(score, label, k) == pytest.approx(hits / 3)


def test_weighted_auc_equals_scikit_learn():
    rng = np.random.default_rng(0)
    score, label, weight = rng.integers(6, size=80), rng.random(80) < 0.4, rng.random(80)
    expected = roc_auc_score(label, score, sample_weight=weight)
    assert weighted_auc(score, weight * label, weight * ~label) == pytest.approx(expected)


def test_matching_weights_remove_what_the_stratum_explains():
    rng = np.random.default_rng(0)
    stratum = rng.integers(4, size=4_000)
    label = rng.random(4_000) < np.array([0.1, 0.4, 0.8, 1.0])[stratum]
    assert auc(stratum, label) > 0.8
    assert matched_auc(stratum, label, stratum) == pytest.approx(0.5)
    assert matched_auc(stratum + 3 * label, label, stratum) == 1


def test_one_class_has_no_auc():
    score, nobody = np.arange(4.0), np.zeros(4, bool)
    figures = [auc(score, nobody), auc(score, ~nobody), average_precision(score, nobody)]
    assert np.isnan([*figures, within_stratum_auc(score, score > 1, np.array([0, 0, 1, 1]))]).all()


def test_tied_rows_share_their_places():
    assert Ranking(np.array([1.0, 5, 5, 9])).rank.tolist() == [4, 2.5, 2.5, 1]


@quick
@given(st.lists(st.integers(0, 12), min_size=2, max_size=60).filter(lambda values: len(set(values)) > 1))
def test_quantile_bins_equal_pandas(values):
    import pandas as pd

    breaks = np.unique(np.quantile(values, np.linspace(0, 1, 11)))
    expected = pd.cut(values, breaks, labels=False, include_lowest=True)
    assert (
        quantile_bins(np.array(values), 10).tolist() == np.unique(expected, return_inverse=True)[1].tolist()
    )


def test_codes_are_crossed_and_grouped():
    codes = crossed(np.array([1, 0, 1, 0, 1]), np.array([7, 7, 0, 7, 7]))
    rows, starts = grouped(codes, 4)
    assert (codes.tolist(), rows.tolist(), starts.tolist()) == (
        [2, 0, 1, 0, 2],
        [1, 3, 2, 0, 4],
        [0, 2, 3, 5, 5],
    )
