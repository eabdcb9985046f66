"""A user's own bids, from files to published findings."""

from datetime import date

import polars as pl
import pytest
from numpy.random import default_rng

from bidaudit import open_workspace
from tests.support.panels import reference_market

RING = ["bidder-00000", "bidder-00001"]
START_MS = 1_704_067_200_000  # 2024-01-01
SMALL = """round,bidder,bid,time
R10,A,9,2024-03-01 10:00:07
R10,A,7,2024-03-01 10:00:07
R10,A,7,2024-03-01 10:00:07
R10,B,7,2024-03-01 10:00:07
R10,C,0,2024-03-01 10:00:07
R2,A,4,
R2,B,3,
"""


def planted_bids():
    """Two bidders copy each other and submit together. Rounds are named against their order in time."""
    rng = default_rng(7)
    bids = reference_market("F", rng, rounds=300, bidders=10).bids
    shock = pl.Series(rng.lognormal(0, 0.3, 300)).gather(bids["round"])
    in_ring, place = pl.col("bidder").is_in(RING), pl.col("bidder").rank("dense").cast(pl.Int64)
    return bids.select(
        "bidder",
        round=1000 - pl.col("round"),
        bid=pl.col("bid") * pl.when(in_ring).then(shock).otherwise(1),
        time=START_MS + pl.col("round") * 3_600_000 + place * pl.when(in_ring).then(300).otherwise(5000),
        size=pl.col("covariates").list.first().struct["value"],
    )


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "bidaudit.toml").write_text("[auctions.markets.small]\nlowest_wins = true\n")
    (home / "small.csv").write_text(SMALL)
    opened = open_workspace(home)
    opened.add("bids", planted_bids(), market="ring")
    opened.add("labels", pl.DataFrame({"bidder": RING, "operator": ["Acme", "ACME"]}), market="ring")
    opened.add("bids", home / "small.csv", market="small")
    assert opened.run() == {}
    return opened


def test_the_planted_pair_is_found_with_its_operator_and_timing(warehouse):
    leads = warehouse.sql("from audits.pair_leads where is_past_family_threshold")
    found = leads["bidder_a", "bidder_b", "is_same_operator", "is_cosubmitting", "period_start", "period_end"]
    assert found.rows() == [(*RING, True, True, date(2024, 1, 1), date(2024, 1, 13))]
    assert warehouse.findings()["ring"]


def test_covariates_reach_the_audit(warehouse):
    kappa = warehouse.results("ring").filter(metric="kappa", variant="default")
    assert kappa["status", "reason"].rows() == [("ok", None)]


def test_timed_rounds_are_numbered_by_time(warehouse):
    query = "select distinct round::int + round_number from auctions.bids where market = 'ring'"
    assert warehouse.sql(query).item() == 1001


def test_each_bidder_keeps_its_best_bid_and_zero_never_leads(warehouse):
    bids = warehouse.sql(
        """
        select b.round, b.round_number, bidder, b.bid, bid_rows, is_leader
        from auctions.bids b join auctions.conformed_bids c using (market, bidder)
        where market = 'small' and c.round = b.round_number order by round_number, bidder
        """
    )
    assert bids.rows() == [
        ("R2", 1, "A", 4, 1, False),
        ("R2", 1, "B", 3, 1, True),
        ("R10", 2, "A", 7, 2, True),
        ("R10", 2, "B", 7, 1, False),
        ("R10", 2, "C", 0, 1, False),
    ]


def test_a_rounds_closing_time_is_not_taken_for_bidding_together(warehouse):
    assert warehouse.sql("select count(time) from auctions.conformed_bids where market = 'small'").item() == 0


def test_a_market_too_small_to_audit_says_why(warehouse):
    floor = warehouse.results("small").filter(metric="floor_p95", variant="default")
    assert floor["status", "reason"].rows() == [("too_few", "no two bidders share 30 rounds")]
