"""What shows that one number stands for several tenders or rounds, within a file or across a market's files."""

import glob
from collections.abc import Mapping, Sequence

import polars as pl

from ingest.source import SET, Options, Source
from warehouse.errors import Refused
from warehouse.table import Table

FAR_APART_DAYS = 180
"""Rows of one contest that lie further apart than this belong to different contests."""

NEARLY_ALL = 0.9


def stored_rows(source: Source, table: Table, schema: Mapping[str, pl.DataType]) -> pl.LazyFrame:
    """Some columns of the rows that the market holds already, and their `input_id`."""
    schema = {**schema, "input_id": pl.String()}
    if not (paths := source.stored.get(table.name)):
        return pl.LazyFrame(schema=schema)
    escaped = [glob.escape(str(path)) for path in paths]
    return pl.scan_parquet(escaped, schema=schema, missing_columns="insert", extra_columns="ignore")


def stored_names(source: Source, table: Table, column: str) -> pl.Series:
    return stored_rows(source, table, {column: pl.String()}).select(pl.col(column).unique()).collect()[column]


def wider_key(source: Source, found: Mapping[str, str], role: str, *columns: str) -> Options:
    """The answer that adds columns to those that identify a role."""
    is_by_name = role in found and role not in source.constants
    return {role: [*(source.values(role) or [found.get(role, "")] * is_by_name), *columns]}


def clash(
    source: Source, role: str, input_ids: Sequence[str], what: str, found: Mapping[str, str] | None = None
) -> Refused:
    """The question about a file that contradicts earlier inputs. A table, whose roles are `found`, can be rekeyed."""
    named = ", ".join(f"{each} ({source.input_names.get(each, 'an earlier file')})" for each in input_ids)
    cures = {"it corrects that input": source.command(replace=input_ids)}
    if found:
        label = source.name.partition(".")[0] if not source.is_frame else "second"
        own_numbers = {**wider_key(source, found, role), SET + role: source.option("sheet") or label}
        cures[f"its {role}s are others with the same numbers"] = source.command(own_numbers)
    cures[f"it adds to the same {role}s"] = source.command({"overlap": "same"})
    answers = "".join(f"\nIf {case}, use:\n  {command}" for case, command in cures.items())
    return Refused(f"{source.name} disagrees with input {named}: {what}.{answers}")


def adds_to_same_contests(source: Source) -> bool:
    return bool(source.option("overlap", ["same"]))
