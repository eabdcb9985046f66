"""The demo finds what was planted, and its warehouse explains itself."""

from numpy.random import default_rng

from analytics.simulate.mev_builders import draw_builders
from bidaudit.demo import SEED
from bidaudit.demo.mev import DESIGN
from tests.support.pipeline import cli, rows

TRUTH = draw_builders(DESIGN, default_rng(SEED))


def test_the_planted_operators_are_recovered(demo):
    found = rows(
        demo, "select list(builder_pubkey order by builder_pubkey) from mev.operators group by operator"
    )
    planted = TRUTH.group_by("operator").agg("builder_pubkey")["builder_pubkey"]
    assert sorted(keys for (keys,) in found) == sorted(map(sorted, planted.to_list()))


def test_the_planted_coalition_and_no_one_else_bids_alike(demo):
    leads = rows(
        demo,
        """
        select unnest([bidder_a, bidder_b]) from audits.pair_leads
        where market = 'mev' and stands_out and not is_same_operator
        qualify rank() over (order by period_end desc, period_start) = 1
        """,
    )
    assert {key for (key,) in leads} == set(TRUTH.filter("in_coalition")["builder_pubkey"])


def test_findings_are_sentences_marked_as_simulated(demo):
    run = cli(demo.home, "run")
    assert (run.exit_code, run.stderr) == (0, "")
    assert run.stdout.count("This market is simulated.") == 3
    assert "for 2025-02-08 to 2025-03-03 (days with data: 3 published)" in run.stdout
    assert list(demo.findings()) == ["mev", "simulated-tenders", "simulated-agents"]
    assert all(sentence.endswith(".") for sentences in demo.findings().values() for sentence in sentences)


def test_every_table_and_column_has_a_comment(demo):
    uncommented = """
        select view_name from duckdb_views where database_name = 'warehouse' and coalesce(comment, '') = ''
        union all select table_name from duckdb_tables where coalesce(comment, '') = ''
        union all select table_name || '.' || column_name from duckdb_columns
        where database_name = 'warehouse' and coalesce(comment, '') = ''
    """
    assert rows(demo, uncommented) == []


def test_each_finding_is_unique_defined_and_traceable(demo):
    key = "market, period_start, period_end, subject, metric, variant"
    assert rows(demo, f"select {key} from audits.results group by all having count(*) > 1") == []
    assert rows(demo, "from audits.results where (status = 'ok') != coalesce(isfinite(value), false)") == []
    assert rows(demo, "from audits.results where status != 'ok' and reason is null") == []
    assert rows(demo, "from audits.results anti join audits.provenance using (fingerprint)") == []


def test_the_demo_refuses_a_workspace_with_real_data(tmp_path):
    (tmp_path / "labels.csv").write_text("builder_pubkey,operator\n0xab,Acme\n")
    assert cli(tmp_path / "home", "add", "labels", tmp_path / "labels.csv").exit_code == 0
    refused = cli(tmp_path / "home", "demo")
    assert refused.exit_code == 1
    assert "holds real data" in refused.stderr
