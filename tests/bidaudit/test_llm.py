"""An experiment from the endpoint to its findings, with a table of further agents added to it."""

import polars as pl
import pytest

from analytics.calibration.markets import MARKETS
from bidaudit import open_workspace
from tests.support.loopback import in_turn, serving
from tests.support.model_server import completion, coupled_bidder, failure, write_experiment
from tests.support.pipeline import cli, rows

DESIGN = {
    "models": ["a/one", "a/two", "b/one", "c/one", "d/one", "d/vague", "e/stuck", "f/greedy", "g/gone"],
    "prompts": {"first": "Bid.", "second": "Bid well."},
    "temperatures": [0, 1],
    "rounds": 32,
    "concurrency": 4,
}


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("llm")
    faulty = {
        "d/vague": in_turn(*[completion("40 or 50")] * 120, completion("BID: 3")),
        "e/stuck": in_turn(completion("BID: 50")),
        "f/greedy": lambda request: completion(request.body["messages"][1]["content"].split()[1]),
        "g/gone": in_turn(failure(404)),
    }
    with serving(lambda request: faulty.get(request.body["model"], coupled_bidder)(request)) as server:
        collected = cli(folder / "home", "collect", write_experiment(folder / "e.toml", server.url, **DESIGN))
    assert collected.exit_code == 1 and "g/gone" in collected.stderr

    warehouse = open_workspace(folder / "home")
    typed = pl.DataFrame({"model": "h'1", "prompt": "<b>", "round": [1, 2, 2], "bid": [None, 5.0, 5.0]})
    warehouse.add("llm-bids", typed, market="small")
    agents = MARKETS["named_mechanisms"].sample(0).bids.filter(temperature=0).drop("temperature")
    sessions = agents.with_columns(session=(pl.col("round") - 1) // 100, round=(pl.col("round") - 1) % 100)
    warehouse.add("llm-bids", sessions, market="sessions")
    warehouse.add("llm-bids", pl.DataFrame({"round": range(40), "price_0": 25, "price_1": 25}), market="wide")
    (warehouse.home / "bidaudit.toml").write_text('[llm.markets.small]\nfeatures = ["size"]\n')
    assert warehouse.run() == {}
    return warehouse


def test_the_roster_says_who_is_left_out_and_why(warehouse):
    reasons = dict(
        rows(warehouse, "select model, max(reason) from llm.roster where market = 'small' group by model")
    )
    assert [model for model in sorted(reasons) if not reasons[model]] == DESIGN["models"][:5]
    assert "hold no bid, mostly ambiguous" in reasons["d/vague"]
    assert "constant" in reasons["e/stuck"]
    assert "lower temperature" in reasons["f/greedy"]
    assert "error" in reasons["g/gone"]
    assert reasons["h'1"] == "1 of 2 replies hold no bid, mostly empty"


def test_a_repeated_lineage_is_flagged_and_kept(warehouse):
    query = "select distinct model from llm.roster where is_repeated_lineage and is_audited order by 1"
    assert rows(warehouse, query) == [("a/one",), ("a/two",), ("d/one",)]


def test_a_failure_is_never_a_bid(warehouse):
    assert rows(warehouse, "select count(*), count(bid) from llm.bids where market = 'small'") == [
        (8 * 128 - 120 + 1,) * 2
    ]
    assert rows(warehouse, "select count(*) from llm.failures where answer = '40 or 50'") == [(120,)]


def test_the_planted_coupling_is_found_and_told(warehouse):
    results = warehouse.results("small").filter(pl.col("subject").is_null(), variant="default")
    values = dict(results.select("metric", "value").rows())
    assert values["same_model_correlation"] == pytest.approx(0.5, abs=0.12)
    assert values["cross_model_correlation"] == pytest.approx(0, abs=0.08)
    assert values["floor_p95"] is not None
    told = " ".join(warehouse.findings()["small"])
    assert "bid more alike than different models" in told and "Screening left out 15 of 37" in told


def test_sessions_and_a_column_of_text_reach_the_auditor(warehouse):
    assert rows(warehouse, "select max(round_number) from llm.bids where market = 'sessions'") == [(200,)]
    told = " ".join(warehouse.findings()["sessions"])
    assert "within chance" in told and "sees mechanism, risk, session, size" in told


def test_agents_that_bid_one_price_are_the_finding(warehouse):
    told = " ".join(warehouse.findings()["wide"])
    assert "Both deployments bid one price, 25" in told and "could not be audited" not in told
