"""Tells a file's format from its content."""

from collections.abc import Iterator
from pathlib import Path

from ingest.table import delimited, parquet, records, workbook
from ingest.table.grid import Conventions, Grid
from ingest.table.packing import first_bytes
from ingest.table.text import PEEK, not_text, open_text
from warehouse.errors import Refused


def grids(path: Path, conventions: Conventions, *, peek: bool) -> Iterator[Grid]:
    """Every way in which the file may be a table. With `peek`, only its start is looked at."""
    member = conventions.member
    if workbook.is_workbook(path):
        return workbook.grids(path)
    signature = first_bytes(path, 4, member)
    if signature == b"PAR1":
        return parquet.grids(path, member)
    if signature == b"PK\3\4":
        raise Refused(f"{path.name} holds a workbook or another archive.\nUnpack it and add its content.")
    with open_text(path, member, conventions.encoding, peek=True) as text:
        start = text.read(PEEK)
    if "\0" in start[:16]:
        raise not_text(path.name)
    if records.is_json(start):
        return records.grids(path, member, start, peek)
    return delimited.grids(path, conventions, start)
