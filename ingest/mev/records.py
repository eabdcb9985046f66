"""JSON records, as an array, as JSON Lines or as one object, read a batch at a time."""

import json
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from ingest.mev.rows import Conform, Lines, malformed
from ingest.source import Batch
from ingest.table.documents import json_items, json_lines, parse_json
from ingest.table.packing import first_bytes, members

BATCH_RECORDS = 20_000
PEEKED_RECORDS = 5
_BLANK = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # byte-order marks and the other half of UTF-16 too


def is_json_with(path: Path, names: Collection[str]) -> bool:
    """Whether one of the first records has all these fields."""
    first = islice(_records(path), PEEKED_RECORDS)
    return any(isinstance(record, dict) and set(names) <= record.keys() for _, record in first)


def is_empty_array(path: Path) -> bool:
    return _start(path) == b"[]"


def read_records(path: Path, names: Sequence[str], conform: Conform) -> Iterator[Batch]:
    """Hands `conform` the named fields as text, null where they are absent or empty."""
    records = _records(path)
    while batch := dict(islice(records, BATCH_RECORDS)):
        objects = {line: record for line, record in batch.items() if isinstance(record, dict)}
        if objects:
            rows = list(objects.values())
            cells = {name: pa.array([_text(row.get(name)) for row in rows], pa.string()) for name in names}
            yield from conform(cells, Lines(pa.array(objects.keys()), partial(_as_read, rows)))
        others = {line: ascii(record) for line, record in batch.items() if line not in objects}
        yield from malformed(others, "the record is not a JSON object")


def _records(path: Path) -> Iterator[tuple[int, Any]]:
    """Numbered records, each taken out of its JSON-RPC reply if it is in one."""
    start = _start(path)
    if start.startswith(b"[{"):
        records: Iterator[tuple[int, Any]] = enumerate(json_items(path, "item"), 1)
    elif not start.startswith(b'{"'):
        return
    elif any(_is_whole_object(line) for _, line in islice(json_lines(path), PEEKED_RECORDS)):
        records = ((number, _parsed(line, path)) for number, line in json_lines(path))
    else:
        records = enumerate(json_items(path, ""), 1)
    for number, record in records:
        is_reply = isinstance(record, dict) and "jsonrpc" in record
        yield number, (record.get("result") or record) if is_reply else record


def _start(path: Path) -> bytes:
    return first_bytes(path, 256).translate(None, _BLANK) if len(members(path)) <= 1 else b""


def _is_whole_object(line: bytes) -> bool:
    return line.startswith(b"{") and line.rstrip().endswith(b"}")


def _parsed(line: bytes, path: Path) -> Any:
    try:
        return parse_json(line, path.name, parse_float=str)
    except ValueError:
        return line.decode()


def _text(value: Any) -> bytes | None:
    return None if value is None or value == "" else str(value).encode(errors="replace")


def _as_read(rows: list[dict[str, Any]], places: Sequence[int]) -> list[str]:
    return [json.dumps(rows[place], default=str) for place in places]
