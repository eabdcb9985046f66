import gzip
import zipfile

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bidaudit.demo.mev import write_archives
from ingest.mev import archive_lines
from tests.support.mev_files import DAY, read, same, tiny_market
from warehouse.errors import Refused
from warehouse.tables.mev import BIDS

MARKET = tiny_market()
NAME = f"{DAY}_all.csv"
BID = ("slot", "builder_pubkey", "value_wei", "block_hash", "parent_hash", "block_number", "relay")


@pytest.fixture(scope="module")
def zips(tmp_path_factory):
    return write_archives(tmp_path_factory.mktemp("archive"), [MARKET])


@pytest.fixture(scope="module")
def text(zips):
    return zipfile.ZipFile(zips[1]).read(NAME).decode()


@pytest.fixture
def read_text(tmp_path):
    def read_text(text, name=NAME, **mev_settings):
        (tmp_path / name).write_bytes(text.encode())
        return read("mev-bids", tmp_path / name, **mev_settings)

    return read_text


def with_cell(text, line, column, cell):
    lines = [line.split(",") for line in text.split("\n")]
    lines[line - 1][archive_lines.COLUMNS.index(column)] = cell
    return "\n".join(map(",".join, lines))


def test_a_days_bids_come_from_three_files_and_are_dated_by_slot(zips):
    readings = [read("mev-bids", path) for path in zips]
    assert [r.editions for r in readings] == [
        [f"relayscan:2025-{day}"] for day in ("02-28", "03-01", "03-02")
    ]
    rows = pl.concat(reading.rows(BIDS) for reading in readings)
    assert rows.select("day", "feed").unique().rows() == [(DAY, "archive_all")]
    assert same(rows.drop_nulls("builder_pubkey"), MARKET.bids, *BID)
    assert set(rows.filter(clock="stream")["coinbase"]) <= set(MARKET.bids["coinbase"])


def test_get_header_rows_are_kept_without_a_key_on_the_collectors_clock(zips):
    rows = read("mev-bids", zips[1]).rows(BIDS)
    keyless = rows.filter(pl.col("builder_pubkey").is_null())
    assert set(rows["clock"]) == {"relay", "stream", "collector"}
    assert set(keyless["clock"]) == {"collector"}
    assert set(keyless["timestamp_ms"] - (keyless["slot"] * 12 + 1606824023) * 1000) == {1040}


@pytest.mark.parametrize(
    ("name", "editions", "feed"),
    [
        (f"{DAY}_top.csv", [f"relayscan:{DAY}/top"], "archive_top"),
        (f"{DAY}_top.part2.csv", [], "archive_top"),
        ("morning.csv", [], "table"),
    ],
)
def test_only_a_file_under_its_published_name_replaces_its_day(read_text, text, name, editions, feed):
    reading = read_text(text, name)
    assert (reading.editions, set(reading.rows(BIDS)["feed"])) == (editions, {feed})


@pytest.mark.parametrize(
    ("column", "cell", "reason", "is_dated"),
    [
        ("value", str(11_000 * 10**18), "placeholder", True),
        ("value", "-5", "not whole wei", True),
        ("value", "0.05", "not whole wei", True),
        ("value", "2.19367E+15", "lost digits", True),
        ("value", "9.67e+16", "lost digits", True),
        ("value", "9" * 78, "not whole wei", True),
        ("value", "", "value has no value", True),
        ("block_hash", "0x12", "not 0x and 64 hex", True),
        ("builder_pubkey", "0x" + "g" * 96, "not 0x and 96 hex", True),
        ("source_type", "7", "one of 0, 1, 2", True),
        ("optimistic_submission", "maybe", "yes or no", True),
        ("slot", "x", "not a whole number", False),
        ("slot", "12", "before the Merge", False),
        ("slot", "999999999", "in the future", False),
        ("timestamp_ms", "1740787211", "more than an hour", False),
        ("relay", "a,b", "15 cells", False),
    ],
)
def test_a_bad_row_is_rejected_with_its_line(read_text, text, monkeypatch, column, cell, reason, is_dated):
    monkeypatch.setattr(archive_lines, "CHUNK_BYTES", 8000)
    damaged = with_cell(text, 30, column, cell)
    reading = read_text(damaged)
    [rejected] = reading.rejected.values()
    assert reason in rejected["reason"]
    assert (rejected["line"], rejected["text"]) == (30, damaged.split("\n")[29])
    assert rejected.get("day") == (DAY if is_dated else None)
    assert reading.rows(BIDS).equals(read_text(text).rows(BIDS).filter(pl.col("line") != 30))


@pytest.mark.parametrize("wei", [0, 2**63, 5000 * 10**18])
def test_values_from_zero_to_the_limit_are_exact(read_text, text, wei):
    assert read_text(with_cell(text, 2, "value", str(wei))).rows(BIDS)["value_wei"][0] == wei


def test_rows_from_the_fork_on_are_rejected(read_text, text):
    fork_slot = MARKET.blocks["slot"][5]
    reading, whole = read_text(text, fork_slot=fork_slot), read_text(text).rows(BIDS)
    assert reading.rows(BIDS).equals(whole.filter(pl.col("slot") < fork_slot))
    assert set(reading.rejected) == set(whole.filter(pl.col("slot") >= fork_slot)["line"])


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text + "\n\n",
        lambda text: text.rstrip("\n"),
        lambda text: text.replace(",", ";"),
        lambda text: text.replace("false", "FALSE").replace("0xa", "0xA"),
    ],
)
def test_a_copy_that_was_saved_again_reads_the_same(read_text, text, save):
    assert read_text(save(text)).rows(BIDS).equals(read_text(text).rows(BIDS))


def test_a_gzipped_copy_reads_the_same(zips, text, tmp_path):
    (tmp_path / f"{NAME}.gz").write_bytes(gzip.compress(text.encode()))
    copy, original = read("mev-bids", tmp_path / f"{NAME}.gz"), read("mev-bids", zips[1])
    assert copy.editions == original.editions
    assert copy.rows(BIDS).equals(original.rows(BIDS))


@pytest.mark.parametrize("damage", [lambda z: z[:-200], lambda z: z[:3000] + b"\0\0\0" + z[3003:]])
def test_a_damaged_zip_is_refused(zips, tmp_path, damage):
    (tmp_path / zips[1].name).write_bytes(damage(zips[1].read_bytes()))
    with pytest.raises(Refused, match="damaged"):
        read("mev-bids", tmp_path / zips[1].name)


def test_a_stretch_without_a_sound_line_is_rejected(read_text, text, monkeypatch):
    monkeypatch.setattr(archive_lines, "CHUNK_BYTES", 8000)
    assert len(read_text(text + "not a row\n" * 3000).rejected) == 3000


def test_an_endless_line_is_refused(read_text, text, monkeypatch):
    monkeypatch.setattr(archive_lines, "CHUNK_BYTES", 8000)
    monkeypatch.setattr(archive_lines, "MAX_LINE", 1000)
    with pytest.raises(Refused, match="the limit"):
        read_text(text + "x" * 20_000)


CELLS = st.text(st.characters(exclude_characters="\r\n", codec="utf-8"), max_size=8) | st.from_regex(
    r"-?[0-9]{1,41}(\.[0-9])?(e[0-9]{1,2})?", fullmatch=True
)


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.dictionaries(st.integers(2, 40), st.tuples(st.sampled_from(archive_lines.COLUMNS), CELLS), max_size=4)
)
def test_every_line_is_kept_or_rejected_once(read_text, text, changes):
    for line, (column, cell) in changes.items():
        text = with_cell(text, line, column, cell)
    reading = read_text(text)
    assert set(reading.rejected) <= set(changes)
    assert sorted([*reading.rows(BIDS)["line"], *reading.rejected]) == list(range(2, text.count("\n") + 1))


def test_bytes_that_are_not_text_refuse_the_file(text, tmp_path):
    (tmp_path / NAME).write_bytes(text.encode().replace(b"simulated-a", b"\xff", 1))
    with pytest.raises(Refused, match="not text"):
        read("mev-bids", tmp_path / NAME)
