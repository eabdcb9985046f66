"""JSON Lines as a table. Numbers keep the digits that they were written with."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from ingest.table.documents import json_lines, parse_json
from ingest.table.grid import MAX_COLUMNS, Grid, Record, from_rows, too_wide


def grids(path: Path, member: str | None, start: str | None) -> Iterator[Grid]:
    """The columns are the keys of all records, or of those in `start`."""
    lines = start.encode().splitlines() if start else (data for _, data in json_lines(path, member))
    keys: dict[str, Any] = {}
    for data in lines:
        keys |= _record(data, path) or {}
        if len(keys) > MAX_COLUMNS:
            raise too_wide(path)
    yield Grid(list(keys), partial(_batches, path, member, list(keys)), decimal="point")


def _batches(path: Path, member: str | None, names: list[str]) -> Iterator[pl.DataFrame]:
    def row(line: int, data: bytes) -> Record:
        if (record := _record(data, path)) is None:
            return data.decode(), *[None] * (len(names) - 1), line, "the line is not a JSON object"
        return *(_text(record.get(name)) for name in names), line, None

    return from_rows((row(*line) for line in json_lines(path, member)), len(names))


def _record(data: bytes, path: Path) -> dict[str, Any] | None:
    try:
        record = parse_json(data, path.name, parse_int=str, parse_float=str, parse_constant=str)
    except ValueError:
        return None
    return record if isinstance(record, dict) else None


def _text(value: Any) -> str | None:
    """Half of a surrogate pair, which JSON can spell but UTF-8 cannot, becomes a question mark."""
    return None if value is None else str(value).encode(errors="replace").decode()
