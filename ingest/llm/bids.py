"""The `llm-bids` KIND: the collector's log, or any table of agents' bids."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import polars as pl

from ingest.llm.log import Record, read_log
from ingest.llm.reply import outcome_of
from ingest.source import Batch, Edition, Kept, Layout, Rejected, Source
from ingest.table import IDENTIFIER, NUMBER, TEXT, Role, find_roles, kept_in, read_table
from ingest.table.packing import first_bytes, members
from ingest.table.reader import NAMED_NUMBERS
from warehouse.errors import Refused
from warehouse.tables.llm import BIDS, MAX_FEATURES

BATCH_LINES = 20_000
_BID = Role("bid", NUMBER, required=False)
_ROLES = (
    Role("model", IDENTIFIER),
    Role("prompt", TEXT),
    Role("round", IDENTIFIER, aliases=("round_id",)),
    Role("temperature", NUMBER, required=False, aliases=("temp",)),
    Role("developer", replace(IDENTIFIER, merges=True), required=False),
)
_TYPES = {"VARCHAR": pl.String, "DOUBLE": pl.Float64, "BIGINT": pl.Int64}
_LOG_SCHEMA: dict[str, Any] = {
    column.name: _TYPES.get(column.type, NAMED_NUMBERS)
    for column in BIDS.columns
    if column.name not in ("market", "input_id")
}


def _is_log(source: Source) -> bool:
    return len(members(source.path)) <= 1 and b'"bidaudit_log"' in first_bytes(source.path, 100)


def _read_log(source: Source) -> Iterator[Batch]:
    """Bids are parsed here, from the replies as they came. A longer log replaces its experiment's last."""
    lines = read_log(source.path)
    while batch := list(islice(lines, BATCH_LINES)):
        records = [(line, record) for line, record in batch if isinstance(record, Record)]
        damaged = [
            (line, text[:2000].decode(errors="replace")) for line, text in batch if isinstance(text, bytes)
        ]
        if records:
            yield Edition(f"experiment:{records[0][1].experiment}")
            yield Kept(BIDS, pl.DataFrame([_row(*each) for each in records], _LOG_SCHEMA))
        if damaged:
            rows = pl.DataFrame(damaged, ["line", "text"], orient="row")
            yield Rejected(rows.with_columns(reason=pl.lit("the line is not a whole record of the log")))


def _row(line: int, record: Record) -> dict[str, Any]:
    return {
        **record.call.series._asdict(),
        **outcome_of(record)._asdict(),
        "developer": record.developer,
        "round": str(record.round),
        "features": [{"name": name, "value": value} for name, value in sorted(record.features.items())],
        "line": line,
    }


def _read_table(source: Source) -> Iterator[Batch]:
    """The column of bids must be there, but an empty cell in it is the agent's failure, not the file's."""
    find_roles(source, (*_ROLES, Role("bid", NUMBER)))

    def shape(rows: pl.DataFrame) -> pl.DataFrame:
        if len(rows["features"][0]) > MAX_FEATURES:
            raise Refused(
                f"{source.path.name} has more than {MAX_FEATURES} order features, which is the limit.\n"
                "Leave some out with:  --map ignore=COLUMN,COLUMN"
            )
        return rows.with_columns(failure=pl.when(pl.col("bid").is_null()).then(pl.lit("empty")))

    checks = {"the temperature is negative": pl.col("temperature") < 0}
    return kept_in(BIDS, read_table(source, (*_ROLES, _BID), others="features", checks=checks), shape)


LAYOUTS = (Layout("collector log", _is_log, _read_log), Layout("table", lambda source: True, _read_table))
