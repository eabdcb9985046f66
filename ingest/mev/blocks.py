"""The `mev-blocks` KIND: the chain's blocks, the relays' word on who built them, and what they earned."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

import polars as pl

from ingest.mev.block_roles import WEI_OR_FLOAT, block_roles
from ingest.mev.roles import TRACE, is_json_with, is_parquet_with
from ingest.mev.rows import SLOT_MS, Placement, by_block_number, slot_during, start_ms
from ingest.source import Batch, Kept, Layout, Rejected, Source
from ingest.table import CellType, find_roles, wei_in_stated_unit
from warehouse.errors import Refused
from warehouse.tables.mev import DELIVERIES, HEADERS, PROFITS

RPC_NAMES = ("number", "hash", "timestamp", "miner", "extraData", "parentHash")
RPC_FORK_NAMES = ("blockAccessListHash", "slotNumber")
_XATU_NAMES = ("block_number", "block_hash", "block_date_time", "author", "extra_data")
_DATAALWAYS_NAMES = ("slot", "block_number", "block_hash", "builder_pubkey", "relay", "extra_data")
_BLOCK = ("day", "line", "slot", "block_number", "block_hash", "parent_hash")
_EARNINGS = {"profit": "profit_wei", "coinbase_gain": "coinbase_gain_wei"}
_MOST_BLOCKS_PER_SLOT = 1.5


def _read(source: Source, amount: CellType) -> Iterator[Batch]:
    roles = block_roles(amount)
    found = set(find_roles(source, roles))
    has_deliveries = "builder_pubkey" in found
    has_profits = bool(found & set(_EARNINGS))
    has_headers = bool(found & {"extra_data", "coinbase"}) or not (has_deliveries or has_profits)
    needed = {"block_hash", "block_number"} if has_headers else {"block_hash"} if has_deliveries else set()
    needed |= set() if found & {"slot", "block_time", "block_number"} else {"slot"}
    roles = [replace(role, required=role.name in needed) for role in roles]

    placement = _placement(source, found)
    is_delivery = (
        _is_delivery(found - set(source.constants), has_headers) if has_deliveries else pl.lit(False)
    )
    lacks_key = {
        "a delivered block has no readable builder_pubkey": is_delivery & pl.col("builder_pubkey").is_null()
    }
    for rows in replace(placement, checks={**placement.checks, **lacks_key}).read(source, roles):
        if isinstance(rows, Rejected):
            yield rows
            continue
        if has_headers:
            yield Kept(HEADERS, _headers(rows))
        else:
            _refuse_bids(source, rows)
        yield Kept(DELIVERIES, _deliveries(rows.filter(is_delivery)))
        earned = rows.filter(pl.any_horizontal(pl.col(*_EARNINGS).is_not_null()))
        yield Kept(PROFITS, earned.select("day", "line", "slot", "block_hash", *_EARNINGS).rename(_EARNINGS))


def _placement(source: Source, found: Collection[str]) -> Placement:
    if "slot" in found:
        return Placement(pl.col("slot"))
    if "block_time" not in found and "block_number" in found:
        return by_block_number(source)
    slot = slot_during(pl.col("block_time"))
    return Placement(slot, {"its time is not the start of a slot": start_ms(slot) != pl.col("block_time")})


def _is_delivery(columns: Collection[str], has_headers: bool) -> pl.Expr:
    """Where every block has a row, those built locally name no relay, and may hold an address as their key."""
    names_builder = pl.col("relay" if "relay" in columns else "builder_pubkey").is_not_null()
    is_claimed = pl.col("payload_delivered").fill_null(True) & pl.col("relay").ne_missing("out-of-scope")
    return is_claimed & names_builder if has_headers else is_claimed


def _headers(rows: pl.DataFrame) -> pl.DataFrame:
    texts = {cell: _as_text(cell) for cell in rows["extra_data"].drop_nulls().unique()}
    is_after_fork = pl.any_horizontal(pl.col("block_access_list_hash", "slot_number").is_not_null())
    return rows.select(
        *_BLOCK,
        "coinbase",
        pl.col("extra_data").replace_strict(texts, default=None, return_dtype=pl.String),
        is_after_fork=is_after_fork,
    )


def _as_text(extra_data: str) -> str | None:
    """Hex is decoded, and anything else is text already. A client's default is RLP, which spells nothing."""
    try:
        return bytes.fromhex(extra_data[2:]).decode() if extra_data.startswith(("0x", "\\x")) else extra_data
    except UnicodeDecodeError:
        return None
    except ValueError:
        return extra_data


def _deliveries(rows: pl.DataFrame) -> pl.DataFrame:
    """`slot_time_ms` counts from the start of the slot before. A time far from its slot is no time."""
    start = start_ms(pl.col("slot"))
    counted = start - SLOT_MS + pl.col("slot_time_ms").round().cast(pl.Int64, strict=False)
    received = pl.coalesce("bid_timestamp_ms", counted)
    return rows.select(
        *_BLOCK,
        "builder_pubkey",
        "relay",
        "proposer_fee_recipient",
        value_wei="value",
        timestamp_ms=pl.when((received - start).abs() <= 2 * SLOT_MS).then(received),
    )


def _refuse_bids(source: Source, rows: pl.DataFrame) -> None:
    if rows["block_hash"].n_unique() > _MOST_BLOCKS_PER_SLOT * rows["slot"].n_unique() + 1:
        raise Refused(
            f"{source.name} holds several blocks for each slot, so they are bids and not winners.\n"
            f"Add it with:  {replace(source, kind='mev-bids').command()}"
        )


def _read_dataalways(source: Source) -> Iterator[Batch]:
    is_in_wei = is_parquet_with(source.path, ["value"])
    return _read(source, WEI_OR_FLOAT if is_in_wei else wei_in_stated_unit(source, "eth"))


def _in_wei(name: str, recognises: Callable[[Source], bool]) -> Layout:
    return Layout(name, recognises, lambda source: _read(source, wei_in_stated_unit(source, "wei")))


DELIVERED_PAYLOADS = _in_wei(
    "delivered payloads", lambda s: is_json_with(s.path, TRACE) and not is_json_with(s.path, ["timestamp"])
)
RPC_BLOCKS = _in_wei("JSON-RPC blocks", lambda s: is_json_with(s.path, RPC_NAMES))
COINBASE_GAINS = _in_wei(
    "coinbase gains", lambda s: is_json_with(s.path, ["slot", "block_hash", "coinbase_gain"])
)
PUBLISHED = (
    Layout(
        "dataalways",
        lambda s: any(is_parquet_with(s.path, (*_DATAALWAYS_NAMES, name)) for name in ("value", "value_eth")),
        _read_dataalways,
    ),
    _in_wei("Xatu blocks", lambda s: is_parquet_with(s.path, _XATU_NAMES)),
    _in_wei(
        "Xatu deliveries",
        lambda s: (
            is_parquet_with(s.path, (*TRACE, "relay_name")) and not is_parquet_with(s.path, ["timestamp_ms"])
        ),
    ),
    DELIVERED_PAYLOADS,
    RPC_BLOCKS,
)
LAYOUTS = (*PUBLISHED, Layout("table", lambda source: True, lambda s: _read(s, wei_in_stated_unit(s))))
