"""Real bids and blocks against values computed without this project, in a time zone west of UTC."""

import json
import os
import subprocess
import sys

import duckdb
import pytest


def bidaudit(home, *words):
    command = [sys.executable, "-m", "bidaudit", "--home", home, *words]
    environment = os.environ | {"TZ": "America/Sao_Paulo"}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module")
def query(real_data, tmp_path_factory):
    home, mev = tmp_path_factory.mktemp("home"), real_data / "mev"
    bidaudit(home, "add", "mev-blocks", *mev.glob("blocks/*.parquet"))
    bidaudit(home, "add", "mev-bids", mev / "bids-2023-02.csv")
    bidaudit(home, "add", "labels", mev / "labels-2023-02.csv")
    bidaudit(home, "run")

    def query(sql):
        return [tuple(row.values()) for row in json.loads(bidaudit(home, "sql", sql, "--format", "json"))]

    query.home = home
    return query


def test_block_counts_and_wei_are_exact(query):
    counts = "select count(*), count(*) filter (is_delivered), sum(value_wei) from mev.blocks"
    assert query(f"{counts} where block_number >= 19480000") == [(80_000, 70_427, 6494635362830754154153)]
    assert query(f"{counts} where day = '2024-03-25'")[0][:2] == (7090, 6207)


def test_concentration_of_one_day(query):
    day = "period_start = '2024-03-25' and period_end = '2024-03-25'"
    hhi = dict(query(f"select variant, value from audits.results where metric = 'hhi_delivered' and {day}"))
    assert hhi["key"] == pytest.approx(0.040933, abs=5e-7)
    assert hhi["extra_data"] == pytest.approx(0.330396, abs=5e-7)
    assert hhi["operator"] == pytest.approx(0.3455, abs=5e-5)


def test_shares_equal_a_direct_query(query, real_data):
    deliveries = f"""
        select distinct epoch_ms((1606824023 + slot * 12) * 1000)::date::varchar as day, slot, relay, extra_data
        from read_parquet('{real_data}/mev/blocks/*.parquet', union_by_name = true)
        where payload_delivered::int = 1 and relay != 'out-of-scope'
    """
    share = "count(*) / sum(count(*)) over (partition by day)"
    by_relay = f"select day, relay, count(*), {share} from ({deliveries}) group by day, relay order by all"
    assert (
        query("select day, relay, blocks, share from mev.relay_shares order by all")
        == duckdb.sql(by_relay).fetchall()
    )

    names = {"beaverbuild.org": "beaverbuild", "titan": "Titan", "rsync": "rsync", "Flashbots": "Illuminate"}
    for operator, text in names.items():
        signed = f"count(distinct slot) filter (extra_data like '%{text.encode().hex()}%')"
        direct = f"select day, {signed}, {signed} / count(distinct slot) from ({deliveries}) group by day order by day"
        ours = (
            f"select day, blocks, share from mev.operator_shares where operator ^@ '{operator}' order by day"
        )
        assert query(ours) == duckdb.sql(direct).fetchall()


def test_no_key_changes_its_operators_name(query):
    assert (
        query(
            "select builder_pubkey from mev.operator_history group by all having count(distinct operator) > 1"
        )
        == []
    )


def test_the_floor_needs_the_whole_window(query):
    assert query("select count(*) from mev.panel") == [(2098,)]
    floors = "from audits.results where metric = 'floor_p95' and period_end <= '2023-02-24'"
    window = "period_end = '2023-02-24' and period_start < period_end"
    assert query(f"select round(value, 3), n {floors} and variant = 'round_mean' and {window}") == [
        (0.953, 834)
    ]
    assert query(f"select status, count(*) {floors} and period_start = period_end group by all") == [
        ("too_few", 7)
    ]


def test_operators_without_labels_and_conflicts_with_them(query, real_data):
    delivering = "from mev.operators where last_seen > '2023-03-01'"
    assert query(f"select count(*), count(distinct operator) {delivering}") == [(126, 37)]
    for name in ("titan", "bloxroute", "gambit", "rsync"):
        named = f"from mev.operator_links where day = '2024-04-01' and kind = 'extra_data' and token like '%{name}%'"
        [(operator,)] = query(f"select distinct operator {named}")
        assert name in operator

    bidaudit(query.home, "add", "labels", real_data / "mev" / "builder-names.csv")
    bidaudit(query.home, "run")
    conflicts = query(
        """
        select distinct least(operator, token_operator), greatest(operator, token_operator)
        from mev.operator_links where not is_applied order by 1
        """
    )
    [(impostor,)] = query("select builder_pubkey from mev.operators where builder_pubkey ^@ '0xb06d49ba'")
    assert conflicts == [(impostor, "flashbots"), ("bobthebuilder", "s0e2t")]
