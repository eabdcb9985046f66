import polars as pl
import pytest

from analytics.audits.audit import Rows
from analytics.audits.llm.pairs import KAPPA, PAIRS
from analytics.calibration.markets import MARKETS
from tests.support.agents import output_of


def same_model_pairs(table, **params):
    output = output_of([audit for audit in PAIRS if audit is not KAPPA], table, **params)
    pairs = pl.concat(
        item.frame for item in output if isinstance(item, Rows) and item.table == "audits.pairs"
    )
    model_a, model_b = (pl.col(f"bidder_{side}").str.split(" | ").list.first() for side in "ab")
    return pairs.filter(model_a == model_b, estimator="default")


@pytest.mark.parametrize(("market", "log_bids"), [("kinked_policies", False), ("named_mechanisms", True)])
def test_a_models_own_policy_does_not_tie_its_deployments(market, log_bids):
    pairs = same_model_pairs(MARKETS[market].sample(0).bids, log_bids=log_bids)
    assert pairs.height == 24 and abs(pairs["correlation"].mean()) < 0.03
    assert not pairs["is_past_family_threshold"].any()


def test_shared_noise_does():
    pairs = same_model_pairs(MARKETS["coupled_agents"].sample(0).bids)
    assert pairs["correlation"].mean() == pytest.approx(0.15, abs=0.04)
