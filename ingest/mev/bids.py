"""The `mev-bids` KIND."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from ingest.mev import archive, blocks, fields, traces
from ingest.mev.parquet import is_parquet_with, read_parquet
from ingest.mev.records import is_empty_array, is_json_with, read_records
from ingest.mev.rows import Cells, Lines, checked, constant
from ingest.mev.tabular import read_roles
from ingest.source import Batch, Layout, Source
from ingest.table import IDENTIFIER, INTEGER, TIMESTAMP, WEI, Role
from warehouse.errors import Refused
from warehouse.settings.mev import MevSettings
from warehouse.tables.mev import BIDS

ROLES = (
    Role("slot", INTEGER),
    Role("builder_pubkey", IDENTIFIER),
    Role("value", WEI, aliases=("value_wei",)),
    Role("timestamp_ms", TIMESTAMP, required=False, aliases=("timestamp",)),
    Role("block_hash", IDENTIFIER, required=False),
)


def _is_relay_reply(source: Source) -> bool:
    return is_json_with(source.path, (*traces.SIGNATURE, "timestamp")) or is_empty_array(source.path)


def _read_relay_reply(source: Source) -> Iterator[Batch]:
    conform = partial(traces.bids, feed="relay_api", settings=source.settings.mev)
    return read_records(source.path, traces.NAMES, conform)


def _is_xatu(source: Source) -> bool:
    return is_parquet_with(source.path, (*traces.SIGNATURE, "relay_name", "timestamp_ms"))


def _read_xatu(source: Source) -> Iterator[Batch]:
    conform = partial(traces.bids, feed="xatu", settings=source.settings.mev)
    return read_parquet(source.path, traces.NAMES, conform)


def _read_table(source: Source) -> Iterator[Batch]:
    if not source.roles and any(layout.recognises(source) for layout in blocks.LAYOUTS):
        raise Refused(
            f"{source.path.name} holds winning blocks, not the bids that competed for them.\n"
            f"Add it with:  bidaudit add mev-blocks {source.path.name}"
        )
    return read_roles(source, ROLES, partial(_conform_table, settings=source.settings.mev))


def _conform_table(cells: Cells, lines: Lines, *, settings: MevSettings) -> Iterator[Batch]:
    is_timed = cells["timestamp_ms"].is_valid()
    columns = {
        "slot": (cells["slot"], fields.SLOT),
        "builder_pubkey": (cells["builder_pubkey"], fields.SHORTENED_KEY),
        "value_wei": (cells["value"], fields.WEI),
        "timestamp_ms": (cells["timestamp_ms"], fields.WHOLE),
        "clock": (pc.if_else(is_timed, "relay", pa.scalar(None, pa.string())), fields.TEXT),
        "block_hash": (cells["block_hash"], fields.HASH),
        "feed": (constant("table", len(is_timed)), fields.TEXT),
    }
    return checked(BIDS, columns, lines, settings)


RELAY_REPLIES = Layout("relay replies", _is_relay_reply, _read_relay_reply)
ARCHIVE = Layout("relayscan archive", archive.recognises, archive.read)
LAYOUTS = (
    Layout("Xatu", _is_xatu, _read_xatu),
    RELAY_REPLIES,
    ARCHIVE,
    Layout("table", lambda source: True, _read_table),
)
