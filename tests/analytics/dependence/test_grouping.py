import numpy as np
import pytest
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from analytics.dependence.concentration import hhi, joined
from analytics.dependence.detector import Detector
from analytics.dependence.leapfrog import avoid_each_other
from analytics.dependence.linkage import linkage

A, B = np.triu_indices(20, 1)


@pytest.mark.parametrize("seed", range(10))
def test_complete_linkage_equals_scipy(seed):
    strength = np.random.default_rng(seed).random(len(A))
    expected = hierarchy.fcluster(hierarchy.complete(1 - strength), 0.6, "distance")
    kept = strength >= 0.4
    assert adjusted_rand_score(linkage(A[kept], B[kept], strength[kept], 20, complete=True), expected) == 1


@pytest.mark.parametrize("complete", [True, False])
def test_tied_links_give_one_grouping_in_any_order(complete):
    rng = np.random.default_rng(0)
    links = np.flatnonzero(rng.random(len(A)) < 0.4)
    orders = [rng.permutation(links) for _ in range(5)]
    assert len({tuple(linkage(A[o], B[o], np.ones(len(o)), 20, complete=complete)) for o in orders}) == 1


def test_groupings_join_through_chains():
    together = joined(np.array([0, 0, 1, 1, 2]), np.array([0, 1, 1, 3, 4]))
    assert hhi(np.array([1.0, 1, 1, 1, 4]), together) == 0.5


def test_the_detector_equals_scikit_learn_with_and_without_each_operator():
    operator = np.arange(20) // 4
    same = operator[A] == operator[B]
    score = np.round(np.random.default_rng(1).normal(same), 1)
    detector = Detector(A, B, score, operator)
    assert detector.auc == pytest.approx(roc_auc_score(same, score))
    kept = [(operator[A] != out) & (operator[B] != out) for out in range(5)]
    assert detector.leave_one_out() == pytest.approx([roc_auc_score(same[k], score[k]) for k in kept])


def test_label_permutation_is_uniform_on_a_blind_score():
    rng = np.random.default_rng(2)
    detectors = [Detector(A, B, rng.normal(size=len(A)), np.arange(20) // 4) for _ in range(100)]
    beaten = [np.mean(detector.permuted(40, rng) >= detector.auc) for detector in detectors]
    assert np.mean(beaten) == pytest.approx(0.5, abs=0.1)


def test_a_rate_that_every_pair_has_is_not_avoidance():
    rate, rounds = np.full(len(A), 0.03), np.full(len(A), 5000)
    rate[:2] = 0.005, np.nan
    assert np.flatnonzero(avoid_each_other(A, B, rate, rounds)).tolist() == [0]
    assert not avoid_each_other(A, B, rate, rounds // 100).any()
