"""The releases in flattened OCDS: a CSV file, a zip of them, or a workbook.

Two conventions are in use. Flatten Tool heads a column with a field's whole path, as in `awards/0/id`. The
OCP Data Registry gives each row the path of its object in `_link`, and joins the rest with underscores.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from ingest.procurement.ocds.schema import Release, conformed
from ingest.table.formats import grids
from ingest.table.grid import Conventions, Grid
from ingest.table.packing import first_bytes, members
from ingest.table.text import PEEK
from ingest.table.workbook import is_workbook
from warehouse.errors import Refused

Row = dict[str, Any]
Field = tuple[list[str], Any]

_PATH = re.compile(r"/?(parties|buyer|tender|bids|auctions|awards|contracts)/.+")
_LISTS = ("relatedLots", "relatedBids", "roles")


def sheets(path: Path, encoding: str | None = None, *, peek: bool) -> Iterator[Grid]:
    """The file's tables that hold OCDS."""
    is_book = is_workbook(path)
    zipped = [] if is_book else members(path)
    for member in zipped or (None,):
        if not (is_book or _may_be_ocds(path, member)):
            continue
        conventions = Conventions(member=member, encoding=encoding)
        for _, ways in groupby(grids(path, conventions, peek=peek), lambda grid: grid.sheet):
            if sheet := next(filter(_is_ocds, ways), None):
                yield sheet


def _may_be_ocds(path: Path, member: str | None) -> bool:
    """Every file of tenders passes here, so most are told by their first line, without being parsed."""
    header = first_bytes(path, PEEK, member).partition(b"\n")[0]
    return b"ocid" in header or b"_link" in header


def _is_ocds(sheet: Grid) -> bool:
    if "_link" in sheet.names:
        return not {"ocid", "_link_main"}.isdisjoint(sheet.names)
    return "ocid" in sheet.names and any(map(_PATH.fullmatch, sheet.names))


def releases(path: Path, encoding: str | None) -> Iterator[Release]:
    """Every release, put together from its rows in all the tables."""
    trees: dict[object, list[Row]] = {}
    rows = (row for sheet in sheets(path, encoding, peek=False) for row in _rows(path, sheet))
    for number, row in enumerate(rows):
        is_linked = "_link" in row
        key = row.get("_link_main", row["_link"]) if is_linked else (row.get("ocid"), row.get("id"))
        held = trees.setdefault(key, [{}])
        if _is_another_tender(row, held[-1]):
            held.append({})
        for steps, value in _linked_fields(row) if is_linked else _fields(row, number):
            _put(held[-1], steps, value)
    if trees and not any("ocid" in tree for held in trees.values() for tree in held):
        raise Refused(
            f"{path.name} is only a part of flattened OCDS, and gives no ocid.\nZip all the parts and add the zip."
        )
    return (conformed(_with_arrays(tree)) for held in trees.values() for tree in held)


def _rows(path: Path, sheet: Grid) -> Iterator[Row]:
    """The cells of each row that are not empty. A spreadsheet's 417.0 is the id 417."""
    for batch in sheet.batches():
        for *cells, line, flaw in batch.iter_rows():
            if flaw:
                raise Refused(f"{path.name} cannot be read at line {line}: {flaw}.\nMend that line.")
            cells = [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in cells]
            named = zip(sheet.names, cells, strict=False)
            if row := {name.lstrip("/"): str(cell) for name, cell in named if cell not in (None, "")}:
                yield row


def _is_another_tender(row: Row, tree: Row) -> bool:
    ids = {row.get("tender/id"), tree.get("tender", {}).get("id")}
    return len(ids - {None}) > 1


def _fields(row: Row, number: int) -> Iterator[Field]:
    """A position in an array holds within one row only, so an object that has an id is found by that."""
    for name, value in row.items():
        steps = name.split("/")
        ids = (row.get("/".join([*steps[:depth], "id"])) for depth in range(1, len(steps) + 1))
        keys = (
            f"#{known or (number, step)}" if step.isdigit() else step
            for step, known in zip(steps, ids, strict=True)
        )
        yield list(keys), value


def _linked_fields(row: Row) -> Iterator[Field]:
    """The row's own fields, and the ids of the objects above it where it repeats them."""
    steps = row["_link"].removeprefix(row.get("_link_main", row["_link"])).split(".")[1:]
    place = [f"#{step}" if step.isdigit() else step for step in steps]
    above: dict[str, list[str]] = {"main": []}
    for depth, step in enumerate(steps[:-1], 1):
        if step.isdigit():
            above["_".join(name for name in steps[:depth] if not name.isdigit())] = place[:depth]
    for name, value in row.items():
        table, _, field = name.rpartition("_")
        if not name.startswith("_"):
            yield ([*above[table], field] if table in above else [*place, *name.split("_")]), value


def _put(tree: Row, steps: list[str], value: str) -> None:
    for step in steps[:-1]:
        if not isinstance(tree.get(step), dict):
            tree[step] = {}
        tree = tree[step]
    tree[steps[-1]] = re.split("[;,]", value) if steps[-1] in _LISTS else value


def _with_arrays(tree: Any) -> Any:
    """Until now an array was an object whose keys start with "#"."""
    if not isinstance(tree, dict):
        return tree
    if tree and all(key.startswith("#") for key in tree):
        return [_with_arrays(member) for member in tree.values()]
    return {key: _with_arrays(value) for key, value in tree.items()}
