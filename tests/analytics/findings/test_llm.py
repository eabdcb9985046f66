import numpy as np
import polars as pl
import pytest

from analytics.audits.llm import AGENTS, RENT
from analytics.calibration.markets import MARKETS
from analytics.findings.llm import sentences
from tests.support.agents import results_of

ACCUSING = ["more alike", "supports shared noise", "falls", "one price"]


def told(market, change=lambda table: table):
    table = change(MARKETS[market].sample(0).bids)
    text = " ".join(sentences(results_of([audit for audit in AGENTS if audit is not RENT], table)))
    assert "None" not in text
    return text


def one_developer(table):
    return table.filter(developer="developer-1")


def with_drawn_orders(table):
    """Rounds keep their names, but each temperature has its own orders under them."""
    return table.with_columns(round=(pl.col("round") + 2 * pl.col("temperature")) % 200)


@pytest.mark.parametrize("market", ["kinked_policies", "curved_policies", "named_mechanisms", "capped_bids"])
def test_a_policy_in_the_listed_features_is_no_dependence(market):
    text = told(market)
    assert "within chance" in text and "no clear trend" in text
    assert not any(phrase in text for phrase in ACCUSING)


@pytest.mark.parametrize("change", [lambda table: table, one_developer])
def test_a_response_to_an_unlisted_feature_is_called_a_policy(change):
    text = told("unlisted_feature", change)
    assert "supports a shared policy" in text and not any(phrase in text for phrase in ACCUSING)


@pytest.mark.parametrize(
    ("market", "change", "phrases"),
    [
        (
            "fading_coupling",
            lambda t: t,
            [*ACCUSING[:3], "not proof of conduct", "24 deployments of 8 models"],
        ),
        ("coupled_agents", lambda t: t.filter(temperature=0), ["more alike", "cannot tell", "not be tested"]),
        ("coupled_agents", with_drawn_orders, ["more alike", "cannot tell", "same 30 orders"]),
        (
            "coupled_agents",
            one_developer,
            ["cannot be compared", "supports shared noise", "these models only"],
        ),
        ("coupled_agents", lambda t: t.with_columns(developer=pl.lit("one")), ["may be chance"]),
        (
            "coupled_agents",
            lambda t: t.filter(prompt="prompt-1"),
            ["not be audited", "Different models correlate"],
        ),
        ("coupled_agents", lambda t: t.filter(pl.col("round") < 25), ["not be audited", "share 30 rounds"]),
        ("coupled_agents", lambda t: one_developer(t).drop("size", "urgency", "risk"), ["common response"]),
        (
            "coupled_agents",
            lambda t: one_developer(t).with_columns(why=pl.col("bid").cum_sum().cast(str)),
            ["sees why"],
        ),
        ("one_price", lambda t: t, ["All 24 deployments bid one price, 40, in 100% of their bids."]),
        (
            "one_price",
            lambda t: t.with_columns(
                bid=pl.when(temperature=0, prompt="prompt-1").then("bid").otherwise("risk")
            ),
            ["8 of the 24 deployments bid one price, 40, in 100% of their bids at temperature 0."],
        ),
        ("one_price", lambda t: t.with_columns(bid="size"), ["the same price as the others in 100% of 600"]),
    ],
)
def test_the_sentences_say_what_was_found_and_what_was_not(market, change, phrases):
    text = told(market, change)
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_a_level_that_each_session_has_of_its_own_is_no_dependence():
    def in_sessions(table):
        session, model = (table["round"] - 1) // 40, table["model"].rank("dense") - 1
        level = np.random.default_rng(0).normal(0, 4, (8, 5))[model, session]
        return table.with_columns(
            session=session.cast(str), round=(pl.col("round") - 1) % 40, bid=table["bid"] + level
        ).filter(temperature=0)

    text = told("independent_agents", in_sessions)
    assert "within chance" in text and "session" in text
