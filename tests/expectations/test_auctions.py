from functools import partial

import pytest

from expectations.suites.auctions import PANEL, RAW
from tests.support.gates import verdict_on
from warehouse.tables.auctions import BIDS

GOOD_MARKET = f"""
    create schema raw; create schema run;
    create table run.partitions as select 'm' as market;
    create table run.settings as select 0.05 as max_share_rejected, true as log_bids;
    create table run.receipts as select 'm' as market, 'bids' as kind, 6 as read, 0 as rejected;
    create table raw.auction_bids as {BIDS.no_rows};
    create macro bids(input, rounds, bidders, bid) as table
        select 'm' as market, input as input_id, round, bidder, bid as bid
        from range(rounds) r(round), range(bidders) b(bidder);
    insert into raw.auction_bids by name from bids('first', 2, 3, 5);
    create table raw.labels as select '0' as bidder;
    create view auctions__bids as from raw.auction_bids;
"""
ADD = "insert into raw.auction_bids by name from bids"
verdict = partial(verdict_on, GOOD_MARKET)


@pytest.mark.parametrize(
    ("gate", "damage", "reason"),
    [
        (RAW, "delete from raw.auction_bids", "it has 0 bidders"),
        (RAW, "update run.receipts set rejected = 1", "1 of 6 bids rows were rejected"),
        (RAW, f"{ADD}('first', 1, 200001, 5)", "it has 200,001 bidders"),
        (RAW, f"{ADD}('first', 1, 45000, 5)", "past the limit of 1,000,000,000"),
        (RAW, f"{ADD}('second', 1, 1, 6)", "its files disagree on the bid of 0 in round 0"),
        (PANEL, "delete from raw.auction_bids", "it has no bid"),
        (PANEL, "update raw.auction_bids set bid = -1 where bidder = '0'", "33% of its bids are negative"),
    ],
)
def test_the_gate_holds_back(gate, damage, reason):
    assert any(reason in failure.reason for failure in verdict(gate, damage).failures)


def test_files_that_overlap_and_agree_pass_with_their_repeats_counted():
    found = verdict(RAW, f"{ADD}('second', 1, 3, 5)")
    assert (found.outcome, found.facts["duplicates"]) == ("passed", 3)


def test_negative_bids_pass_where_levels_are_audited():
    in_levels = "update raw.auction_bids set bid = -1; update run.settings set log_bids = false"
    assert verdict(PANEL, in_levels).outcome == "passed"


def test_labels_that_name_no_bidder_are_named():
    assert verdict(PANEL).facts["notes"] == []
    [note] = verdict(PANEL, "insert into raw.labels values ('low')").facts["notes"]
    assert 'such as "low"' in note
