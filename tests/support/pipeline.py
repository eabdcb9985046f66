"""Driving a workspace as a user does, and comparing what two of them publish."""

from datetime import date, timedelta

import numpy as np
import polars as pl
from click.testing import CliRunner

from analytics.simulate.mev import simulate
from analytics.simulate.mev_builders import Design
from bidaudit.cli import main
from bidaudit.demo.mev import spread_slots, write_blocks

FIRST_DAY = date(2025, 3, 1)
SMALL = Design(keys_per_operator=(2, 2, 2, 1, 1, 1), coalition=(), bids_per_key=2)


def cli(home, *words):
    return CliRunner().invoke(main, [*map(str, words), "--home", str(home)], catch_exceptions=False)


def rows(warehouse, query):
    with warehouse.connect() as con:
        return con.execute(query).fetchall()


def snapshot(warehouse, *, leaving_out=()):
    """Every table's rows."""
    with warehouse.connect() as con:
        tables = con.execute(
            "select table_schema || '.' || table_name from information_schema.tables "
            "where table_catalog = 'warehouse' order by 1"
        ).fetchall()
        return {
            table: con.execute(f"select t::varchar from {table} t order by 1").fetchall()
            for (table,) in tables
            if table not in leaving_out
        }


def write_days(folder, days, *, first=FIRST_DAY, slots_per_day=40, seed=0):
    """One simulated market, as a table of bids and a file of blocks for each day: {day: (bids, blocks)}."""
    files = {}
    for day in (first + timedelta(offset) for offset in range(days)):
        rng = np.random.default_rng(seed)  # the same builders every day
        market = simulate(SMALL, spread_slots(day, days=1, per_day=slots_per_day), rng)
        bids = market.bids.select(
            "slot",
            "builder_pubkey",
            "block_hash",
            value=market.bids["value_wei"],
            timestamp_ms=(1606824023 + market.bids["slot"] * 12) * 1000 + market.bids["offset_ms"],
        )
        bids.write_csv(folder / f"bids-{day}.csv")
        files[str(day)] = (
            folder / f"bids-{day}.csv",
            write_blocks(folder / f"blocks-{day}.parquet", [market]),
        )
    return files


def add_day(warehouse, files):
    warehouse.add("mev-bids", files[0])
    warehouse.add("mev-blocks", files[1])


def damage(path):
    """Turn a third of the values into text, in a copy of the file."""
    bids = pl.read_csv(path, infer_schema=False)
    broken = pl.when(pl.int_range(pl.len()) % 3 == 0).then(pl.lit("oops")).otherwise("value")
    bids.with_columns(value=broken).write_csv(copy := path.with_stem(f"damaged-{path.stem}"))
    return copy
