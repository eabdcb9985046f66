import numpy as np
import polars as pl
import pytest

from analytics.audits.procurement.batteries import OUTCOMES
from analytics.audits.procurement.cases import CASES
from analytics.audits.procurement.cost import COST
from analytics.audits.procurement.leakage import LABELS
from analytics.audits.procurement.timing import TIMING
from analytics.findings.results import Result, Results
from analytics.findings.robustness import sentences
from analytics.simulate.planted import with_dear_cells, with_price_effect
from analytics.simulate.procurement import simulate_market
from tests.support.planted import with_dominant_case
from tests.support.procurement import frames_of, results_of


@pytest.fixture(scope="module")
def market():
    return simulate_market(np.random.default_rng(0))


def said(audits, *market):
    return " ".join(sentences(results_of(audits, frames_of(*market))))


def test_a_label_that_only_counts_anchors_is_called_a_function_of_participation(market):
    anchors_in = pl.col("firm").is_in(market.anchors["firm"].implode()).sum().over("tender", "item")
    counted = market.tenders.with_columns(collusive=anchors_in >= 1)
    assert '"collusive" label is a mere function of participation' in said([LABELS], counted, market.anchors)
    unrelated = market.tenders.with_columns(collusive=pl.col("tender").str.ends_with("7"))
    assert said([LABELS], unrelated, market.anchors) == ""


def test_only_a_screen_that_leans_on_one_case_is_said_to(market):
    text = said([CASES], *with_dominant_case(market, np.random.default_rng(1)))
    assert "one_case leans on the largest case" in text
    assert said([CASES], market.tenders, market.anchors, market.scores.select("firm", "real")) == ""


def test_a_price_effect_is_given_in_percent_and_not_as_an_overcharge(market):
    text = said(OUTCOMES, *with_price_effect(market, np.random.default_rng(1), np.log(2))[:2])
    assert float(text.partition("differ in price by ")[2].partition("%")[0]) == pytest.approx(100, abs=3)
    assert "not an overcharge" in text
    assert "stop bidding at" in text


def test_losers_that_choose_dear_cells_are_not_said_to_change_prices(market):
    text = said(OUTCOMES, *with_dear_cells(market, np.random.default_rng(1), 0.3)[:2])
    assert "show no clear difference in price" in text and "differ in price by" not in text


def test_a_frozen_score_that_knows_nothing_is_no_better_than_a_coin():
    row = Result(
        "timing",
        "frequent_loser",
        "frozen_label_auc",
        "default",
        None,
        None,
        0.51,
        0.46,
        0.56,
        None,
        900,
        "ok",
        None,
    )
    cut = row._replace(metric="cut_year", value=2015)
    assert "no better than a coin" in sentences(Results("m", (row, cut)))[0]


def test_timing_and_cost_are_told_where_they_ran_and_not_otherwise(market):
    unpriced = market.tenders.drop("price")
    text = said([TIMING, COST], unpriced, market.anchors)
    assert "Frozen at the end of 2015" in text
    assert "The top 250 of frequent_loser, the busiest, are 17% of the candidates" in text
    assert said([TIMING, COST, *OUTCOMES], unpriced.drop("date")) == ""
