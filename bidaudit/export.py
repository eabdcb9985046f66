"""Copies of the published tables that need no workspace."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from duckdb import DuckDBPyRelation
from duckdb.sqltypes import DuckDBPyType

from bidaudit.textfiles import write_csv
from warehouse.catalog import Catalog
from warehouse.duck import Connection, comment, literal, quoted
from warehouse.errors import Refused
from warehouse.privacy import CPF, CpfMask

Format = Literal["duckdb", "parquet", "csv"]


def export(catalog: Catalog, path: Path, form: Format, wanted: Sequence[str]) -> list[str]:
    """Write one DuckDB file, or a folder with a file per table. Nothing appears unless all of it does."""
    if path.exists() and not (path.is_dir() and form != "duckdb" and not any(path.iterdir())):
        raise Refused(f"{path} already exists. Delete it, or name another path.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with catalog.con as con, tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        tables = _chosen(con, wanted)
        draft = Path(scratch, "export")
        if form == "duckdb":
            con.execute(f"attach {literal(draft)} as portable (storage_version 'v1.0.0')")
        else:
            draft.mkdir()
        mask = CpfMask.of(con)
        con.create_function("mask_cpfs", lambda text: mask(text), ["VARCHAR"], "VARCHAR")
        for table in tables:
            rows = _masked(con.table(table)) if catalog.mask_cpfs else con.table(table)
            if form == "duckdb":
                _copy_with_comments(con, table, rows)
            elif form == "csv":
                write_csv(rows, draft / f"{table}.csv")
            else:
                rows.write_parquet(str(draft / f"{table}.parquet"), compression="zstd")
        con.execute("detach database if exists portable")
        draft.replace(path)
    return tables


def _chosen(con: Connection, wanted: Sequence[str]) -> list[str]:
    """By default all but the raw tables, whose rows the others hold in cleaned form."""
    query = "select table_schema || '.' || table_name from information_schema.tables where table_catalog = 'warehouse'"
    tables = sorted(name for (name,) in con.execute(query).fetchall())
    for name in wanted:
        if not any(name in (table, table.partition(".")[0]) for table in tables):
            raise Refused(f'There is no table or schema "{name}". The tables are: {", ".join(tables)}.')
    if not wanted:
        return [table for table in tables if not table.startswith("raw.")]
    return [table for table in tables if table in wanted or table.partition(".")[0] in wanted]


def _masked(rows: DuckDBPyRelation) -> DuckDBPyRelation:
    columns = zip(map(quoted, rows.columns), rows.types, strict=True)
    return rows.project(", ".join(f"{_masked_cell(column, kind)} as {column}" for column, kind in columns))


def _masked_cell(cell: str, kind: DuckDBPyType) -> str:
    """Python sees only the text that could hold a CPF, which spares it the millions of hashes."""
    if "VARCHAR" not in str(kind):
        return cell
    if kind.id == "varchar":
        pattern = literal(f"(^|[^0-9])({CPF})($|[^0-9])")
        could_be = f"not starts_with({cell}, '0x') and regexp_matches({cell}, {pattern})"
        return f"case when {could_be} then mask_cpfs({cell}) else {cell} end"
    parts: Any = kind.children
    if kind.id == "list":
        return f"list_transform({cell}, lambda list_element: {_masked_cell('list_element', parts[0][1])})"
    fields = ", ".join(
        f"{literal(name)}: {_masked_cell(f'{cell}.{quoted(name)}', each)}" for name, each in parts
    )
    return f"case when {cell} is not null then {{{fields}}} end"


def _copy_with_comments(con: Connection, table: str, rows: DuckDBPyRelation) -> None:
    con.execute(f"create schema if not exists portable.{table.partition('.')[0]}")
    con.register("exported", rows)
    con.execute(f"create table portable.{table} as from exported")
    where = "where database_name = 'warehouse' and schema_name || '.' || table_name = ?"
    tables = "from duckdb_tables union all by name select * rename view_name as table_name from duckdb_views"
    [(about,)] = con.execute(f"select comment from ({tables}) {where}", [table]).fetchall()
    columns = con.execute(f"select column_name, comment from duckdb_columns {where}", [table]).fetchall()
    comment(con, "table", f"portable.{table}", about, dict(columns))
