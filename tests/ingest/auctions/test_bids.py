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
