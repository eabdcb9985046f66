import numpy as np
import polars as pl
import pytest
from scipy.stats import binom

from analytics.audits.llm import AGENTS, COUPLING, RENT
from analytics.simulate.agents import DECLINING, FEATURES, Design, simulate_agents
from tests.support.agents import run

SAME, CROSS, GAP = "same_model_correlation", "cross_model_correlation", "same_minus_cross"


def simulated(seed=0, **design):
    return simulate_agents(np.random.default_rng(seed), Design(**design))


@pytest.fixture(scope="module")
def small():
    return simulated(models=3, developers=3, rounds=80, coupling={0.0: 0.5, 1.0: 0.0})


@pytest.fixture(scope="module")
def papers_design():
    return run(AGENTS, simulated())


def test_the_real_bids_give_the_independent_values(real_data):
    bids = pl.read_csv(real_data / "llm" / "first-price-bids.csv").with_columns(developer=pl.lit("openai"))
    found = run(AGENTS, bids)
    same, cross = found[SAME, "B", None], found[CROSS, "B", None]
    assert (same.value, cross.value) == pytest.approx((0.031276, 0.046048), abs=5e-7)
    assert (same.n, cross.n) == (36, 9)
    assert same.status == "ok" and same.ci_low is None and "one developer" in same.reason
    assert found["temperature_slope", "default", None].status == "too_few"


def test_a_planted_coupling_and_its_decline_are_recovered(papers_design):
    for temperature, planted in DECLINING.items():
        same = papers_design[SAME, "default", f"temperature={temperature}"]
        assert same.value == pytest.approx(planted, abs=0.03)
    assert papers_design[SAME, "default", "temperature=0.3"].ci_low > 0
    assert papers_design[GAP, "default", None].ci_low > 0
    trend = papers_design["temperature_slope", "default", None]
    assert trend.ci_low < np.polyfit(list(DECLINING), list(DECLINING.values()), 1)[0] < trend.ci_high < 0
    assert trend.p_value < 0.01


def test_only_the_strict_auditors_clear_different_models(papers_design):
    a, b, c, d = (papers_design[CROSS, auditor, None].value for auditor in "ABCD")
    assert a > b > 0.01 and abs(c) < 0.003 and abs(d) < 0.003
    assert papers_design[CROSS, "default", None].value == d


def test_the_papers_design_is_counted(papers_design):
    assert [papers_design[metric, "C", "temperature=0.3"].n for metric in (SAME, CROSS)] == [60, 1710]
    assert sum(key[:2] == ("developer_correlation", "default") for key in papers_design) == 19
    assert papers_design["repeated_lineages", "default", "developer-01"].n == 2


def test_dispersion_rises_and_rent_is_marked(papers_design):
    spreads = [papers_design["bid_dispersion", "default", f"temperature={t}"].value for t in DECLINING]
    assert spreads == sorted(spreads)
    rents = [finding for finding in papers_design.values() if finding.metric == "permutation_rent"]
    assert len(rents) == 5 * 6 and all("not comparable across auditors" in rent.reason for rent in rents)


def test_rent_follows_the_coupling_where_the_papers_estimator_finds_some_without():
    found = run([RENT], simulated(models=4, coupling={0.0: 0.8, 1.0: 0.0}))
    assert found["permutation_rent", "C", "temperature=0.0"].value > 0.02
    assert abs(found["permutation_rent", "C", "temperature=1.0"].value) < 0.008
    assert found["unpaired_rent", "C", "temperature=1.0"].value > 0.02


def test_without_coupling_the_interval_covers_zero():
    """Each temperature is an independent experiment."""
    misses = []
    for seed in range(2):
        found = run([COUPLING], simulated(seed, models=8, rounds=100, coupling=dict.fromkeys(range(15), 0.0)))
        misses += [f.p_value < 0.05 for key, f in found.items() if key[:2] == (SAME, "default") and key[2]]
    assert len(misses) == 30 and sum(misses) <= binom.ppf(0.999, 30, 0.05)


def test_the_order_of_rows_and_columns_changes_nothing(small):
    shuffled = small.sample(fraction=1, shuffle=True, seed=1).select(reversed(small.columns))
    assert run(AGENTS, shuffled) == run(AGENTS, small)


def test_a_round_without_a_feature_is_skipped_and_a_feature_that_an_agent_lacks_is_not_needed(small):
    blank = small.with_columns(size=pl.when(pl.col("round") != 7).then("size"), idle=pl.lit(None, pl.Float64))
    found, expected = run([COUPLING], blank), run([COUPLING], small.filter(pl.col("round") != 7))
    assert found[SAME, "B", None].value == pytest.approx(expected[SAME, "B", None].value)


def test_an_unknown_feature_is_named(small):
    finding = run([COUPLING], small, auditor_a_features=["colour"])[SAME, "default", None]
    assert finding.status == "missing_input" and "colour" in finding.reason


@pytest.mark.parametrize(
    ("change", "lacking"),
    [
        (lambda t: t.filter(pl.col("model") == t["model"][0]), {CROSS, GAP}),
        (lambda t: t.filter(prompt="prompt-1"), {SAME, GAP}),
        (lambda t: t.filter(pl.col("round") <= 2), {SAME, CROSS, GAP}),
        (lambda t: t.with_columns(bid=pl.col("size") / 2), {SAME, CROSS, GAP}),
        (lambda t: t.drop(FEATURES), set()),
        (lambda t: t.filter(temperature=0).with_columns(temperature=pl.lit(None, pl.Float64)), set()),
    ],
    ids=["one model", "one prompt", "two rounds", "exact bidders", "no features", "no temperature"],
)
@pytest.mark.filterwarnings("error")
def test_a_degenerate_experiment_gives_a_status_and_a_reason(small, change, lacking):
    found = run(AGENTS, change(small))
    assert {m for m in (SAME, CROSS, GAP) if found[m, "default", None].status != "ok"} == lacking
    assert all(finding.reason for finding in found.values() if finding.value is None)
