import pytest

from analytics.audits.dependence import inputs
from ingest.auctions import bids
from ingest.source import Source
from tests.support.tables import gather, saved
from warehouse.errors import Refused
from warehouse.tables.auctions import MAX_BIDDERS, MAX_MEETINGS


def read(folder, content, **roles):
    return gather(bids.read(Source(saved(folder, content), "auctions", roles)))


def test_other_numeric_columns_become_covariates(tmp_path):
    outcome = read(tmp_path, "Auction;Bidder;Bid;Time;Size;City\n7;0xAB;1,5;1970-01-01 00:00:02;3;Rio\n")
    assert outcome.rows == [("7", "0xab", 1.5, 2000, None, None, [{"name": "Size", "value": 3}])]


def test_a_time_without_a_date_is_refused_with_a_cure_that_works(tmp_path):
    content = "round,bidder,bid,time\n1,A,5,2.5\n1,B,6,01:00:03.25\n"
    with pytest.raises(Refused, match="--map seconds="):
        read(tmp_path, content)
    assert read(tmp_path, content, seconds="time").kept["elapsed_s"].to_list() == [2.5, 3603.25]


def test_too_many_bidders_are_refused(tmp_path):
    content = "round,bidder,bid\n" + "".join(f"1,{bidder},1\n" for bidder in range(MAX_BIDDERS + 1))
    with pytest.raises(Refused, match="more than 200,000 bidders"):
        read(tmp_path, content)


def test_a_market_within_the_limits_is_within_those_of_the_audit():
    assert MAX_BIDDERS <= inputs.MAX_BIDDERS
    assert MAX_MEETINGS <= inputs.MAX_MEETINGS


def test_a_covariate_costs_no_bid_and_is_named(desk):
    result = desk.add("round,bidder,bid,lot\n1,A,5,1\n2,A,6,2\n3,A,7,3A\n", kind="bids")
    assert desk.stored("raw.auction_bids").height == 3
    assert "Covariates: lot." in result.stdout


@pytest.mark.parametrize(
    "files",
    [
        ["round,bidder,bid\n1,A,EUR 100.50\n1,B,JPY 9000\n"],
        ["round,bidder,bid,currency\n1,A,100,EUR\n2,B,9000,JPY\n"],
        ["round,bidder,bid\n1,A,€ 100.50\n", "round,bidder,bid\n2,A,9000 円\n"],
    ],
)
def test_two_currencies_are_never_one(desk, files):
    *_, last = (desk.add(content, kind="bids", name=f"{n}.csv") for n, content in enumerate(files))
    assert "several currencies" in last.stderr


def test_rounds_that_restart_are_stopped_within_a_file_and_across_files(desk):
    rows = "".join(
        f"{r},{bidder},{s}{r}{len(bidder)},s{s}\n" for s in (1, 2) for r in (1, 2) for bidder in ("A", "Bo")
    )
    desk.follow(desk.add(f"round,bidder,bid,session\n{rows}", kind="bids"), "round=session")
    desk.follow(
        desk.add("round,bidder,bid\n1 / s1,C,5\n1 / s1,D,6\n", kind="bids", name="s3.csv"), "round=s3"
    )
    assert desk.stored("raw.auction_bids")["round"].n_unique() == 5


def test_rebids_and_a_file_for_each_bidder_raise_no_question(desk):
    for bidder in "AB":
        content = f"round,bid\n1,5\n1,{ord(bidder)}\n2,7\n"
        assert desk.add(content, f"--set bidder={bidder}", kind="bids", name=f"{bidder}.csv").exit_code == 0
