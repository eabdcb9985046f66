"""Readers in other processes see a whole warehouse at all times, and never hold up the writer."""

import subprocess
import sys

import duckdb
import polars as pl
import pytest

from bidaudit import open_workspace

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
