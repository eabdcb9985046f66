"""`bidaudit calibrate` measures what users get, and fails a claim that accuses the honest."""

from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner
from polars.testing import assert_frame_equal

import bidaudit
from analytics.calibration.claim import TENDERS, Claim, Said
from analytics.calibration.claims import CLAIMS
from analytics.calibration.market import Truth
from analytics.calibration.markets import MARKETS
from bidaudit.calibration.quick_run import quick_run
from bidaudit.cli import main
from warehouse.domains import DOMAINS


def calibrate(*words):
    return CliRunner().invoke(main, ["calibrate", *words], catch_exceptions=False)


def _busiest(output):
    return Said(True, output.table("procurement.firms").top_k(1, by="tenders_count")["firm"])


@pytest.fixture
def busiest(monkeypatch):
    claim = Claim(
        "busiest", "The busiest firm colludes.", Truth.COLLUSION, TENDERS, ("procurement_firms",), _busiest
    )
    monkeypatch.setitem(CLAIMS, claim.name, claim)
    return ["--claim", "busiest", "--seeds", "3", "--rounds", "200"]


def test_a_claim_that_accuses_the_honest_fails(busiest):
    result = calibrate(*busiest, "--market", "competitive", "--markdown")
    assert result.exit_code == 1
    assert "| competitive | false | 100% | 29% to 100% | 100% | 100% |  | too many errors |" in result.stdout
    assert "busiest in competitive" in result.stderr


def test_a_claim_that_names_only_members_passes(busiest):
    result = calibrate(*busiest, "--market", "*_of_all")
    assert result.exit_code == 0
    assert "ring_of_all true 100% 29% to 100% 0% 0% 6%" in " ".join(result.stdout.split())


@pytest.mark.parametrize(("market", "cure"), [("nowhere", "calibrate --list"), ("agents", "Leave out")])
def test_a_choice_that_measures_nothing_is_refused(busiest, market, cure):
    result = calibrate(*busiest, "--market", market)
    assert result.exit_code == 1
    assert cure in result.stderr


def test_an_audit_that_crashes_does_not_pass_for_silent(monkeypatch):
    monkeypatch.setattr("analytics.audits.audit.run_audit", lambda *_: 1 / 0)
    with quick_run("roads", MARKETS["duopoly"].sample(0, 20)) as run:
        step = next(step for step in run.domain.steps if step.kind == "audit")
        with pytest.raises(ExceptionGroup, match="crashed on roads"):
            run.written(step)


def test_every_claim_names_families_and_steps_that_exist():
    steps = {step.name for domain in DOMAINS.values() for step in domain.steps}
    families = {market.family for market in MARKETS.values()}
    assert [c.name for c in CLAIMS.values() if set(c.steps) - steps or set(c.families) - families] == []


def test_a_quick_run_finds_just_what_the_pipeline_publishes(tmp_path):
    sample, warehouse = MARKETS["ring_5_of_16"].sample(0, 300), bidaudit.open_workspace(tmp_path)
    warehouse.add("tenders", sample.bids, market="roads")
    assert warehouse.run() == {}
    with quick_run("roads", sample) as run:
        output = run.output([step.name for step in run.domain.steps if step.kind == "audit"])
        for name in {name for step in output.steps for name in step.writes} - {"audits.provenance"}:
            quick, published = (
                rows.select(pl.exclude("seed", "fingerprint"))
                for rows in (output.table(name), warehouse.sql(f"from {name}"))
            )
            assert_frame_equal(quick, published, check_row_order=False)
        assert len(output.results.rows) > 50


def test_the_manual_describes_every_market_as_the_command_does():
    listed = calibrate("--list", "--markdown").stdout.partition("Markets\n")[2].strip()
    manual = Path(__file__).parents[3] / "docs" / "methods" / "calibration.md"
    assert manual.read_text(encoding="utf-8").endswith(f"\n{listed}\n")
