from functools import partial

import pytest

from expectations.suites.procurement import PANEL, RAW
from tests.support.gates import verdict_on

GOOD_MARKET = """
    create schema raw; create schema run;
    create table run.partitions as select 'm' as market;
    create table run.settings as select 0.05 as max_share_rejected;
    create table run.receipts as select 'm' as market, 'tenders' as kind, 10 as read, 0 as rejected;
    create table raw.tenders as
        select 'm' as market, 'abc' as input_id, range = 0 as won, date '2020-05-01' as date, null as set_aside
        from range(10);
    create table raw.scores as select 'm' as market, 'abc' as input_id, 's' as screen, 'A' as firm, 1 as score;
    create table procurement__entries as from range(10);
    create table procurement__firm_ids as select 'cnpj' as id_kind, 1 as row_count, range as n from range(10);
    create table procurement__items as select date '2020-05-01' + range::integer as date from range(3);
    create table procurement__item_details as select 'T1' as tender, false as is_mixed;
    create table procurement__scores as select 'm' as market, 's' as screen, 0 as firm_id;
    create table procurement__anchors as select 'A' as firm, 0 as firm_id;
    create table procurement__funnel as select 'repeated' as filter, 2 as rows_removed;
"""
verdict = partial(verdict_on, GOOD_MARKET)


@pytest.mark.parametrize(
    ("gate", "damage", "reason"),
    [
        (RAW, "delete from raw.tenders", "add tenders FILE --market m"),
        (RAW, "update run.receipts set rejected = 1", "1 of 10 tenders rows were rejected"),
        (RAW, "update raw.tenders set won = false", "input abc has no winner"),
        (RAW, "update raw.tenders set date = '0202-05-01' where won", "1 dates outside"),
        (
            RAW,
            "insert into raw.scores values ('m', 'new', 's', 'A', 2)",
            "several scores, in input abc and new",
        ),
        (PANEL, "delete from procurement__entries; delete from procurement__firm_ids", "no bid is left"),
        (
            PANEL,
            "update procurement__firm_ids set id_kind = 'invalid' where n = 0",
            "10% of its rows have an id",
        ),
        (PANEL, "update procurement__item_details set is_mixed = true", "as in T1, have several buyers"),
        (PANEL, "delete from procurement__scores", 'the screen "s" scores no firm'),
    ],
)
def test_the_gate_holds_back(gate, damage, reason):
    [failure] = verdict(gate, damage).failures
    assert reason in failure.reason


def test_a_score_given_twice_alike_passes():
    assert verdict(RAW, "insert into raw.scores values ('m', 'new', 's', 'A', 1)").outcome == "passed"


def test_secret_bidders_pass_and_the_facts_give_the_period():
    found = verdict(PANEL, "update procurement__firm_ids set id_kind = 'sentinel' where n < 5")
    assert found.outcome == "passed"
    assert found.facts == {
        "first_day": "2020-05-01",
        "last_day": "2020-05-03",
        "duplicates": 2,
        "partial": "",
    }


def test_unmatched_anchors_and_ambiguous_ids_are_reported():
    found = verdict(
        PANEL,
        "insert into procurement__anchors values ('B', null);"
        "update procurement__firm_ids set id_kind = 'cnpj_or_cpf' where n < 2",
    )
    assert found.outcome == "passed"
    assert "1 of its 2 anchors match no firm" in found.facts["partial"]
    assert "2 ids are valid both" in found.facts["partial"]
