"""Readers in other processes see a whole warehouse at all times, and never hold up the writer."""

import subprocess
import sys
from dataclasses import replace

import duckdb
import polars as pl
import pytest

from bidaudit import open_workspace
from ingest.intake import store
from ingest.source import Kept
from warehouse import declared
from warehouse.manifest import Origin
from warehouse.table import Column
from warehouse.tables.labels import LABELS
from warehouse.workspace import Workspace

ORIGIN = Origin(kind="labels", market="mev", name="wider", layout="table", sha256="")

READER = """
import sys, duckdb
idle = duckdb.connect()
idle.execute(f"attach '{sys.argv[1]}' as old (read_only)")  # a notebook left open
print("ready", flush=True)
seen = set()
while len(seen) == 0 or max(seen) < int(sys.argv[2]):
    with duckdb.connect() as con:
        con.execute(f"attach '{sys.argv[1]}' as now (read_only)")
        [(inputs, labels)] = con.execute(
            "select (select count(*) from now.quality.inputs), (select count(*) from now.raw.labels)"
        ).fetchall()
    assert labels == 100 * inputs
    seen.add(inputs)
assert idle.execute("select count(*) from old.raw.labels").fetchall() == [(100,)]
print(len(seen))
"""


def add_labels(warehouse, number):
    warehouse.add("labels", pl.DataFrame({"bidder": [f"{number}-{i}" for i in range(100)], "operator": "x"}))


def test_a_reader_loops_through_repeated_publishes(tmp_path):
    warehouse = open_workspace(tmp_path)
    add_labels(warehouse, 0)
    command = [sys.executable, "-c", READER, tmp_path / "warehouse.duckdb", "12"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as reader:
        try:
            assert reader.stdout.readline() == "ready\n"
            for number in range(1, 12):
                add_labels(warehouse, number)
            versions, _ = reader.communicate(timeout=60)
        finally:
            reader.kill()
    assert reader.returncode == 0
    assert int(versions) >= 6


def test_the_catalog_is_read_only_and_opens_in_duckdb_1(tmp_path):
    warehouse = open_workspace(tmp_path)
    add_labels(warehouse, 0)
    assert (tmp_path / "warehouse.duckdb").stat().st_mode & 0o777 == 0o444
    with warehouse.connect() as con:
        [(tags,)] = con.execute(
            "select tags from duckdb_databases where database_name = 'warehouse'"
        ).fetchall()
        assert tags["storage_version"].startswith("v1.0.0")
        with pytest.raises(duckdb.Error, match="read-only"):
            con.execute("drop view raw.labels")


def test_a_window_over_one_partition_counts_no_other(tmp_path):
    warehouse = open_workspace(tmp_path)
    for market in ("one", "two"):
        warehouse.add("labels", pl.DataFrame({"bidder": ["a"], "operator": ["x"]}), market=market)
    with duckdb.connect(tmp_path / "warehouse.duckdb", read_only=True) as con:
        query = "select count(*) over (partition by bidder) from raw.labels where market = 'one'"
        assert con.execute(query).fetchall() == [(1,)]


def test_a_column_declared_later_is_null_in_older_files(tmp_path, monkeypatch):
    warehouse = open_workspace(tmp_path)
    add_labels(warehouse, 0)
    wider = replace(LABELS, columns=(*LABELS.columns, Column("source", "VARCHAR", "Who says so.")))
    monkeypatch.setitem(declared.tables(), LABELS.name, wider)
    store(
        Workspace(tmp_path),
        ORIGIN,
        [Kept(wider, pl.DataFrame({"bidder": ["a"], "source": ["x"], "line": [1]}))],
    )
    Workspace(tmp_path).catch_up()
    counts = warehouse.sql("select source, count(*) from raw.labels group by all order by all")
    assert counts.rows() == [("x", 1), (None, 100)]
