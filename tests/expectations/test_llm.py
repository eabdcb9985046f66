from functools import partial

import pytest

from expectations.suites.llm import PANEL, RAW
from tests.support.gates import verdict_on
from warehouse.tables.llm import BIDS

GOOD_EXPERIMENT = f"""
    create schema raw; create schema run;
    create table run.partitions as select 'm' as market;
    create table run.settings as select 0.05 as max_share_rejected;
    create table run.receipts as select 'm' as market, 'llm-bids' as kind, 4 as read, 0 as rejected;
    create table raw.llm_bids as {BIDS.no_rows};
    insert into raw.llm_bids by name
        select 'm' as market, 'x' as model, 'Acme' as developer, 'p' as prompt, round, 5 as bid
        from unnest([1, 2, 3, 3]) t(round);
    create view llm__bids as from raw.llm_bids where bid is not null;
    create view llm__failures as from raw.llm_bids where bid is null;
"""
ADD = "insert into raw.llm_bids by name select 'm' as market, 'x' as model,"
verdict = partial(verdict_on, GOOD_EXPERIMENT)


@pytest.mark.parametrize(
    ("gate", "damage", "reason"),
    [
        (RAW, "delete from raw.llm_bids", "it has 0 agents"),
        (RAW, f"{ADD} range as prompt from range(2000)", "it has 2,001 agents"),
        (RAW, f"{ADD} range as temperature from range(101)", "it has 101 temperatures"),
        (RAW, f"{ADD} 'Other' as developer", "x is given 2 developers"),
        (PANEL, "delete from raw.llm_bids", "neither a bid nor a failure"),
        (PANEL, f"{ADD} 'conflicting' as failure", "20% of its agents' rounds have several different bids"),
    ],
)
def test_the_gate_holds_back(gate, damage, reason):
    assert any(reason in failure.reason for failure in verdict(gate, damage).failures)


def test_repeats_are_counted_and_agents_that_never_bid_pass():
    never_bid = "update raw.llm_bids set bid = null, failure = 'ambiguous'"
    raw, panel = (verdict(gate, never_bid) for gate in (RAW, PANEL))
    assert (raw.outcome, raw.facts["duplicates"], panel.outcome) == ("passed", 1, "passed")
