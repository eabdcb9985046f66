import numpy as np
import polars as pl
import pytest
from joblib import parallel_config
from scipy.stats import binom, chisquare

from analytics.ranking.bootstrap import bootstrap
from analytics.ranking.delong import delong_auc, delong_difference, delong_within
from analytics.ranking.metrics import Ranking, auc, average_precision
from analytics.ranking.permutation import stratified_permutation
from analytics.ranking.strata import within_stratum_auc


@pytest.fixture(scope="module")
def asah(real_data):
    rows = pl.read_csv(real_data / "reference" / "aSAH.csv")
    return {name: rows[name].to_numpy() for name in rows.columns}, (rows["outcome"] == "Poor").to_numpy()


@pytest.mark.parametrize(
    ("marker", "expected"),
    [
        ("wfns", (0.823678861788618, 0.00146991470882363)),
        ("s100b", (0.731368563685637, 0.00266868245717244)),
        ("ndka", (0.611957994579946, 0.0031908105493913)),
    ],
)
def test_delong_variance_equals_proc(asah, marker, expected):
    markers, poor = asah
    assert delong_auc(markers[marker], poor) == pytest.approx(expected, rel=1e-12)


def test_delong_interval_equals_proc(asah):
    markers, poor = asah
    expected = (0.501244999271703, 0.722670989888189)
    assert delong_auc(markers["ndka"], poor).interval == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("first", "second", "z", "p"),
    [
        ("wfns", "s100b", 2.20898359144091, 0.0271757822291882),
        ("wfns", "ndka", 2.79777591868904, 0.00514557970691098),
        ("ndka", "s100b", -1.39077002573558, 0.164295175223054),
    ],
)
def test_delong_test_equals_proc(asah, first, second, z, p):
    markers, poor = asah
    gap = delong_difference(markers[first], markers[second], poor)
    assert (gap.value / gap.variance**0.5, gap.p_value) == pytest.approx((z, p), rel=1e-10)


def confounded(rng, signal=0.0, rows=400):
    """The stratum drives both score and label."""
    stratum = rng.integers(4, size=rows)
    label = rng.random(rows) < 0.1 + 0.15 * stratum
    return np.round(stratum + signal * label + rng.normal(size=rows), 1), label, stratum


def test_a_score_does_not_differ_from_itself():
    score, label, _ = confounded(np.random.default_rng(0))
    assert delong_difference(score, 2 * score, label).p_value == 1


def test_the_within_stratum_variance_is_that_of_repeated_samples():
    rng = np.random.default_rng(0)
    samples = [confounded(rng, signal=0.5) for _ in range(400)]
    values, variances = np.array([delong_within(*sample) for sample in samples]).T
    assert values[0] == pytest.approx(within_stratum_auc(*samples[0]))
    assert variances.mean() == pytest.approx(values.var(), rel=0.2)


@pytest.mark.parametrize("digits", [0, 6])
def test_the_bootstrap_equals_resampling_rows(digits):
    rng = np.random.default_rng(0)
    label = np.arange(300) < 40
    score = np.round(rng.normal(label), digits)
    by_rows = []
    for _ in range(1_500):
        drawn = score[np.concatenate([rng.integers(40, size=40), rng.integers(40, 300, size=260)])]
        by_rows.append((auc(drawn, label), average_precision(drawn, label)))
    ours = np.column_stack(bootstrap(score, label, draws=1_500, rng=rng))
    assert ours.mean(axis=0) == pytest.approx(np.mean(by_rows, axis=0), abs=0.007)
    assert ours.std(axis=0) == pytest.approx(np.std(by_rows, axis=0), rel=0.08)


def test_reshuffles_are_uniform_within_strata_and_keep_their_counts():
    label, stratum = np.array([1, 1, 1, 0, 0, 0, 0, 1], bool), np.array([0, 1, 0, 1, 0, 0, 3, 4])
    statistics = {
        "rows": lambda positives: (2**positives).sum(axis=1),
        "strata": lambda positives: (10 ** stratum[positives]).sum(axis=1),
    }
    tests = stratified_permutation(statistics, label, stratum, draws=6_000, rng=np.random.default_rng(0))
    assert (tests["strata"].null == 10_012).all()
    _, counts = np.unique(tests["rows"].null, return_counts=True)
    assert len(counts) == 6 * 2
    assert chisquare(counts).pvalue > 0.001


def permuted(sample, rng):
    score, label, stratum = sample
    return stratified_permutation({"auc": Ranking(score).auc}, label, stratum, draws=99, rng=rng)["auc"]


def test_the_permutation_finds_a_planted_signal_and_leaves_confounding_alone():
    rng = np.random.default_rng(0)
    assert permuted(confounded(rng, signal=0.8), rng).p_value == 0.01
    alarms = sum(permuted(confounded(rng), rng).p_value <= 0.05 for _ in range(300))
    assert binom.ppf(0.001, 300, 0.05) <= alarms <= binom.ppf(0.999, 300, 0.05)


def test_the_number_of_workers_changes_no_draw():
    sample = confounded(np.random.default_rng(0))
    alone = permuted(sample, np.random.default_rng(1))
    with parallel_config(n_jobs=2):
        assert (permuted(sample, np.random.default_rng(1)).null == alone.null).all()
