"""A simulated MEV-Boost market, written as the relayscan archive and dataalways write the real one."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import IO, Literal
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.simulate.mev import RELAYS, SimulatedSlots, simulate
from analytics.simulate.mev_builders import Design
from bidaudit.demo.file import DemoFile
from ingest.mev.archive_lines import COLUMNS, HEADER
from ingest.mev.slots import slots_of
from warehouse.tables.mev import GENESIS_S, SECONDS_PER_SLOT, SLOTS_PER_DAY

FIRST_DAY = date(2025, 3, 1)
DESIGN = Design(bids_per_key=2, presence=0.7)
GET_HEADER_MS = 1000
COLLECTOR_LAG_MS = 40
SLOT_START_S = pl.col("slot") * SECONDS_PER_SLOT + GENESIS_S


def write(folder: Path, rng: Generator) -> list[DemoFile]:
    """Three whole days. On the last, one relay goes quiet and another delivers in its place."""
    market = simulate(DESIGN, spread_slots(FIRST_DAY, days=3), rng)
    is_last_day = pl.col("slot") >= slots_of(FIRST_DAY + timedelta(2))[0]
    relay = pl.when(is_last_day).then(pl.col("relay").replace(RELAYS[-1], RELAYS[0])).otherwise("relay")
    market = replace(market, deliveries=market.deliveries.with_columns(relay=relay))
    bids = [DemoFile("mev-bids", path) for path in write_archives(folder, [market])]
    return [*bids, DemoFile("mev-blocks", write_blocks(folder / "simulated-blocks.parquet", [market]))]


def spread_slots(first: date, days: int, per_day: int = SLOTS_PER_DAY) -> list[int]:
    """Evenly spaced slots of each day, its first and last among them."""
    within = np.linspace(0, SLOTS_PER_DAY - 1, per_day).round().astype(int)
    return [slots_of(first + timedelta(day))[index] for day in range(days) for index in within]


def write_archives(
    folder: Path, pieces: Iterable[SimulatedSlots], feed: Literal["all", "top"] = "all"
) -> list[Path]:
    """One zip per day of the collector's clock, so a day's first and last bids are in its neighbours'."""
    folder.mkdir(parents=True, exist_ok=True)
    members: dict[Path, IO[bytes]] = {}
    with ExitStack() as stack:
        for market in pieces:
            rows = archive_rows(market, feed)
            for (day,), part in rows.group_by(pl.from_epoch("received_at_ms", "ms").dt.date().alias("day")):
                path = folder / f"{day}_{feed}.csv.zip"
                if path not in members:
                    archive = stack.enter_context(ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1))
                    members[path] = stack.enter_context(archive.open(path.stem, "w", force_zip64=True))
                    members[path].write(HEADER + b"\n")
                part.select(COLUMNS).write_csv(members[path], include_header=False)
    return sorted(members)


def archive_rows(market: SimulatedSlots, feed: Literal["all", "top"]) -> pl.DataFrame:
    """The first relay streams its top bids, all are polled, and getHeader repeats a bid without its key."""
    source, value, offset_ms = pl.col("source_type"), pl.col("value_wei"), pl.col("offset_ms")
    is_new_high = (value > value.cum_max().shift().over("slot")).fill_null(True)
    keyed = market.bids.with_columns(
        source_type=pl.when(is_new_high & (pl.col("relay") == RELAYS[0])).then(2).otherwise(1)
    )
    headers = (
        keyed.filter(offset_ms <= GET_HEADER_MS, is_new_high)
        .unique("slot", keep="last")
        .with_columns(source_type=0, offset_ms=pl.lit(GET_HEADER_MS, pl.Int64))
    )
    rows = pl.concat([keyed, headers]).sort("slot", "offset_ms", maintain_order=True)
    timestamp_ms = SLOT_START_S * 1000 + offset_ms
    return (rows.filter(is_new_high) if feed == "top" else rows).with_columns(
        received_at_ms=timestamp_ms + COLLECTOR_LAG_MS,
        timestamp_ms=pl.when(source > 0).then(timestamp_ms),
        slot_t_ms=pl.when(source > 0).then(offset_ms),
        value=value,
        builder_pubkey=pl.when(source > 0).then("builder_pubkey"),
        block_fee_recipient=pl.when(source == 2).then("coinbase"),
        proposer_pubkey=pl.when(source == 1).then(pl.col("proposer_fee_recipient").str.pad_end(98, "0")),
        proposer_fee_recipient=pl.when(source == 1).then("proposer_fee_recipient"),
        optimistic_submission=pl.when(source == 1).then(False),
    )


def write_blocks(path: Path, pieces: Iterable[SimulatedSlots]) -> Path:
    """A Parquet file with one row per block and delivering relay."""
    pl.concat(_block_rows(market) for market in pieces).write_parquet(path, mkdir=True)
    return path


def _block_rows(market: SimulatedSlots) -> pl.DataFrame:
    deliveries = market.deliveries.select("block_hash", "builder_pubkey", "value_wei", "relay")
    return market.blocks.join(deliveries, on="block_hash", how="left", maintain_order="left_right").select(
        "slot",
        "block_number",
        "block_hash",
        "builder_pubkey",
        "relay",
        block_datetime=pl.from_epoch(SLOT_START_S),
        block_timestamp=SLOT_START_S,
        value=pl.col("value_wei").cast(pl.String),
        proposer_mev_recipient="proposer_fee_recipient",
        builder_fee_recipient="coinbase",
        extra_data="0x" + pl.col("extra_data").bin.encode("hex"),
        payload_delivered=pl.col("relay").is_not_null(),
    )
