"""JSON, with a limit on nesting. Whole numbers stay exact at any size."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import ijson
import numpy as np

from ingest.table.packing import damaged
from ingest.table.text import open_text, read_lines
from warehouse.errors import Refused

MAX_NESTING = 100

_ESCAPE = re.compile(rb"\\.", re.DOTALL)
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_STEP = np.zeros(256, np.int8)
_STEP[list(b"[{")], _STEP[list(b"]}")] = 1, -1


def parse_json(data: bytes, name: str, **options: Any) -> Any:
    """One JSON value that is already in memory. Raises `ValueError` if it is malformed."""
    if data.count(b"[") + data.count(b"{") > MAX_NESTING:
        _Nesting(name).follow(data)
    return json.loads(data, **options)


def json_lines(
    path: Path, member: str | None = None, encoding: str | None = None
) -> Iterator[tuple[int, bytes]]:
    """The number and UTF-8 bytes of each line that is not blank, for `parse_json`."""
    number = 0
    with open_text(path, member, encoding) as text:
        while block := read_lines(text, path.name):
            for line in block.encode().splitlines():
                number += 1
                if line.strip():
                    yield number, line


def json_items(
    path: Path, prefix: str, member: str | None = None, encoding: str | None = None
) -> Iterator[Any]:
    """Streams the values at an ijson prefix, such as "releases.item". Fractions are `Decimal`."""
    with open_json(path, member, encoding) as stream:
        yield from ijson.items(stream, prefix, multiple_values=True)


@contextmanager
def open_json(path: Path, member: str | None = None, encoding: str | None = None) -> Iterator["_Stream"]:
    """A stream for ijson's functions. Their errors become refusals."""
    with open_text(path, member, encoding) as text:
        try:
            yield _Stream(text, _Nesting(path.name))
        except ijson.JSONError as error:
            raise damaged(path, error) from error


class _Nesting:
    """Follows the depth of brackets outside strings, from one piece of a document to the next."""

    def __init__(self, name: str) -> None:
        self._name, self._depth, self._in_string, self._open_escape = name, 0, False, b""

    def follow(self, data: bytes) -> None:
        data = _ESCAPE.sub(b"", self._open_escape + data)
        self._open_escape = b"\\" if data.endswith(b"\\") else b""
        marks = np.frombuffer(data.translate(None, _NOT_STRUCTURE), np.uint8)
        if not marks.size:
            return
        in_string = np.logical_xor.accumulate(marks == ord('"')) ^ self._in_string
        depths = self._depth + np.cumsum(_STEP[marks] * ~in_string, dtype=np.int32)
        if depths.max() > MAX_NESTING:
            raise Refused(
                f"{self._name} nests JSON more than {MAX_NESTING} levels deep, which is the limit.\n"
                "Check that it is the file you meant to add."
            )
        self._depth, self._in_string = int(depths[-1]), bool(in_string[-1])


class _Stream:
    def __init__(self, text: TextIO, nesting: _Nesting) -> None:
        self._text, self._nesting = text, nesting

    def read(self, size: int) -> bytes:
        data = self._text.read(size).encode()
        self._nesting.follow(data)
        return data
