"""Writing one input's rows as Parquet, one file per table and partition."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ingest.source import Batch, Edition, Kept, Rejected
from warehouse.errors import Refused
from warehouse.files import new_path, seal
from warehouse.manifest import Fragment, Origin
from warehouse.table import Table
from warehouse.tables.quality import REJECTED_ROWS

# Unique text gains nothing from a dictionary, and sorted numbers shrink to nothing as deltas.
_UNIQUE = {"block_hash", "text"}
_DELTAS = {"line", "timestamp_ms"}


def write_input(
    home: Path, origin: Origin, input_id: str, digest: str, batches: Iterable[Batch]
) -> tuple[str | None, list[Fragment]]:
    """Returns the edition, if the input names one, and its files. If it fails, it leaves none."""
    parts = _Parts(
        home, {"market": origin.market, "input_id": input_id, "kind": origin.kind, "file": origin.name}
    )
    try:
        return _write(parts, origin, batches), parts.seal(digest)
    except BaseException:
        parts.discard()
        raise


def _write(parts: "_Parts", origin: Origin, batches: Iterable[Batch]) -> str | None:
    edition, kept, first_fault = None, 0, None
    day: date | None = None
    # Rejected rows wait until a kept row has shown how the input is partitioned.
    waiting: list[pa.Table] = []
    for batch in batches:
        if isinstance(batch, Edition):
            edition = batch.name
            continue
        rows = batch.rows if isinstance(batch.rows, pa.Table) else batch.rows.to_arrow()
        if not rows.num_rows:
            continue
        if isinstance(batch, Kept):
            parts.write(batch.table, rows, batch.table.by)
            kept += rows.num_rows
            day = rows["day"][-1].as_py() if batch.table.by == "day" else None
        elif isinstance(batch, Rejected):
            first_fault = first_fault or f"line {rows['line'][0]}: {rows['reason'][0]}"
            waiting.append(rows)
        while kept and waiting:
            _reject(parts, waiting.pop(0), day)
    if not kept:
        raise Refused(
            f"{origin.name} has no usable row. The first fault is on {first_fault}."
            if first_fault
            else f"{origin.name} has no rows."
        )
    return edition


def _reject(parts: "_Parts", rows: pa.Table, nearby_day: date | None) -> None:
    """A bad row whose own day cannot be told counts against the day of the good rows beside it."""
    days = (
        rows["day"].cast(pa.date32()) if "day" in rows.column_names else pa.nulls(rows.num_rows, pa.date32())
    )
    rows = rows.select([name for name in ("line", "reason", "text") if name in rows.column_names])
    if nearby_day is None:
        parts.write(REJECTED_ROWS, rows, "market")
    else:
        parts.write(REJECTED_ROWS, rows.append_column("day", pc.fill_null(days, nearby_day)), "day")


class _Parts:
    def __init__(self, home: Path, constants: dict[str, str]) -> None:
        self._home, self._constants = home, constants
        self._open: dict[tuple[str, str], _Part] = {}

    def write(self, table: Table, rows: pa.Table, by: str) -> None:
        if unknown := set(rows.column_names) - set(table.types):
            raise ValueError(f"{table.name} has no column {sorted(unknown)}")
        for partition, part in self._split(rows, by):
            if (table.name, partition) not in self._open:
                path = new_path(self._home, table, by, partition)
                self._open[table.name, partition] = _Part(path, table, part.schema, self._constants)
            self._open[table.name, partition].write(part)

    def seal(self, digest: str) -> list[Fragment]:
        for part in self._open.values():
            part.writer.close()
        parts = (part for _, part in sorted(self._open.items()))
        return [seal(self._home, part.path, part.table, rows=part.rows, digest=digest) for part in parts]

    def discard(self) -> None:
        for part in self._open.values():
            part.path.unlink(missing_ok=True)

    def _split(self, rows: pa.Table, by: str) -> Iterator[tuple[str, pa.Table]]:
        if by == "market":
            if rows.num_rows:
                yield self._constants["market"], rows
            return
        days = pc.unique(rows["day"])
        for day in days:
            yield day.as_py().isoformat(), rows if len(days) == 1 else rows.filter(pc.equal(rows["day"], day))


class _Part:
    def __init__(self, path: Path, table: Table, given: pa.Schema, constants: dict[str, str]) -> None:
        self.path, self.table, self.rows, self._constants = path, table, 0, constants
        # Text that comes as a dictionary is written as it is; to readers it is plain text all the same.
        coded = {*constants, *(field.name for field in given if pa.types.is_dictionary(field.type))}
        self._schema = pa.schema(
            field.with_type(pa.dictionary(pa.int32(), field.type)) if field.name in coded else field
            for field in _arrow_schema(table)
        )
        names = set(self._schema.names)
        self.writer = pq.ParquetWriter(
            path,
            self._schema,
            compression="zstd",
            use_dictionary=sorted(names - _UNIQUE - _DELTAS - {"value_wei"}),
            column_encoding=dict.fromkeys(names & _DELTAS, "DELTA_BINARY_PACKED"),
            write_statistics=sorted(names & {"day", "slot", "line", "input_id"}),
            store_schema=False,
        )

    def write(self, rows: pa.Table) -> None:
        self.writer.write_table(
            pa.table([self._column(rows, field) for field in self._schema], schema=self._schema)
        )
        self.rows += rows.num_rows

    def _column(self, rows: pa.Table, field: pa.Field) -> pa.Array | pa.ChunkedArray:
        if field.name in self._constants:
            zeros = pa.repeat(pa.scalar(0, pa.int32()), rows.num_rows)
            return pa.DictionaryArray.from_arrays(zeros, pa.array([self._constants[field.name]]))
        if field.name not in rows.column_names or rows[field.name].null_count == rows.num_rows:
            return pa.nulls(rows.num_rows, field.type)
        column = rows[field.name]
        if pa.types.is_dictionary(field.type) and not pa.types.is_dictionary(column.type):
            return column.cast(field.type.value_type).dictionary_encode()
        return column.cast(field.type)


@cache
def _arrow_schema(table: Table) -> pa.Schema:
    with duckdb.connect() as con:
        con.execute("set TimeZone = 'UTC'")
        return con.sql(table.no_rows).to_arrow_table().schema
