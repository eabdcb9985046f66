"""Leads as users get them: in the demo's warehouse, on the command line, and from other shapes of data."""

import polars as pl
import pytest

from analytics.calibration.market import Sample
from analytics.calibration.markets import MARKETS
from analytics.findings.leads import TRACE_LEADS, VERDICT
from bidaudit.calibration.quick_run import quick_run
from bidaudit.demo.procurement import DEARER_FROM, MARKET, RING, SPECIALISTS
from tests.support.claims import rate_of
from tests.support.pipeline import cli, rows


def firms_of(demo, condition):
    query = f"select firm from audits.lead_firms join audits.leads using (market, lead_id) where {condition}"
    return {firm for (firm,) in rows(demo, query)}


def test_the_demos_ring_is_its_one_strong_lead_and_the_specialists_are_not(demo):
    leads = demo.leads(MARKET)
    assert leads.filter(strength="strong").select("rank", "trace").rows() == [(1, "cover_bids")]
    assert firms_of(demo, "strength = 'strong'") == set(RING)
    assert firms_of(demo, "trace = 'tight_bids'") == set(SPECIALISTS)
    assert abs((leads.filter(trace="break")["period_start"].item() - DEARER_FROM).days) < 30


def test_a_leads_tenders_and_value_are_those_of_the_bids(demo):
    lead = demo.leads(MARKET).row(0, named=True)
    met = f"""
        select tender, min(price) filter (won) as paid from procurement.participations
        group by tender having count(*) filter (firm in {RING}) > 1
    """
    paid = dict(rows(demo, met))
    listed = rows(demo, f"select tender from audits.lead_tenders where lead_id = '{lead['lead_id']}'")
    assert sorted(tender for (tender,) in listed) == sorted(paid)
    assert (lead["tenders"], lead["value"]) == (len(paid), pytest.approx(sum(paid.values())))


def test_every_market_has_a_verdict_and_every_tender_a_score(demo):
    verdicts = dict(rows(demo, "select market, verdict from audits.verdicts where reason is not null"))
    assert verdicts == {MARKET: "look_here", "mev": "could_not_check", "simulated-agents": "could_not_check"}
    assert rows(demo, "select count(score) from audits.tender_scores") == rows(
        demo, "select count(*) from procurement.items"
    )


def test_the_command_gives_the_evidence_and_refuses_an_unknown_market(demo):
    printed = " ".join(cli(demo.home, "leads", "--market", MARKET).stdout.split())
    assert printed.startswith(f"{MARKET} This market is simulated. Look here.")
    assert demo.leads(MARKET)["sentence"][0] in printed
    assert "Firms: Alder; Birch; Cedar; Damson Tenders:" in printed
    assert "Rule out first: " in printed
    refused = cli(demo.home, "leads", "--market", "nowhere")
    assert refused.exit_code == 1
    assert MARKET in refused.stderr


def output_of(**tables):
    with quick_run("m", Sample(tables)) as run:
        output = run.output(["procurement_leads"])
        return output.results, output.table("audits.leads"), output.table("audits.lead_firms")


def test_more_data_keeps_a_leads_id_and_convictions_only_mark_it():
    sample = MARKETS["ring_5_of_16"].sample(0)
    convicted = min(sample.members)
    _, early, _ = output_of(tenders=sample.bids.filter(pl.col("tender") < "T0400"))
    _, later, firms = output_of(tenders=sample.bids, anchors=pl.DataFrame({"firm": [convicted]}))
    assert early["lead_id"][0] == later["lead_id"][0]
    assert set(firms.filter("is_convicted")["firm"]) == {convicted}
    assert convicted not in later["sentence"][0].partition("New names: ")[2] != ""


def test_a_tiny_market_without_firms_is_not_cleared_and_each_trace_says_why():
    bids = pl.DataFrame({"tender": [*"aabb"], "price": [10.0, 12, 7, 9], "won": [True, False] * 2})
    results, leads, _ = output_of(tenders=bids)
    assert [row.subject for row in results.all(VERDICT)] == ["could_not_check"]
    assert results.get(TRACE_LEADS, subject="closed_circle").reason == "the bids name no firms"
    assert leads.is_empty()


def test_a_ring_is_found_in_a_users_own_sales():
    rate = rate_of("strong_lead", "timber_ring", seeds=1)
    assert (rate.made, rate.share_of_members_named) == (1, 1)
