import pytest

from expectations.suites.screens import SCORES
from tests.support.gates import verdict_on

GOOD = """
    create schema raw; create schema run;
    create table run.partitions as select 'm' as market;
    create table raw.scores as
        from (values ('m', 'abc', 's', 'A', 1, null, null), ('m', 'abc', 't', null, 1, 'T', null::text))
        as scores(market, input_id, screen, firm, score, tender, item);
    create table procurement__items as select 0 as item_id, 0 as tender_id;
    create table procurement__scores as select 's' as screen, 0 as firm_id;
    create table procurement__item_scores as select 't' as screen, 0 as item_id;
"""


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (
            "insert into raw.scores values ('m', 'new', 's', 'A', 2, null, null)",
            "firms several scores, in input abc and new",
        ),
        ("insert into raw.scores values ('m', 'new', 't', null, 2, 'T', null)", "tenders several scores"),
        ("delete from procurement__scores", 'the screen "s" scores no firm'),
        ("delete from procurement__item_scores", 'the screen "t" scores no tender'),
    ],
)
def test_the_gate_holds_back(change, reason):
    assert reason in verdict_on(GOOD, SCORES, change).reason


@pytest.mark.parametrize("change", ["insert into raw.scores from raw.scores", "delete from raw.scores"])
def test_scores_given_twice_alike_or_not_at_all_pass(change):
    assert verdict_on(GOOD, SCORES, change).outcome == "passed"


def test_scores_that_match_nothing_are_counted_aloud():
    verdict = verdict_on(GOOD, SCORES, "insert into raw.scores values ('m', 'abc', 's', 'Z', 2, null, null)")
    assert verdict.facts["notes"] == ['The screen "s" lists 2 firms, and scores 1 of the market.']
