"""An empty catalog with every view and comment. Making one takes most of a second, so each catalog is a copy.

A stored table is a view over a macro that names its files, because replacing the view would drop its comments.
"""

import tempfile
from pathlib import Path

import duckdb

from warehouse import declared
from warehouse.cache import cache_folder
from warehouse.digest import digest
from warehouse.duck import Connection, comment, connect, literal
from warehouse.table import Table, View
from warehouse.tables.quality import INPUTS, PARTITIONS, WORKSPACE

_HELD_IN_THE_CATALOG = (WORKSPACE, INPUTS, PARTITIONS)


def empty_catalog() -> Path:
    declarations = repr((declared.tables(), declared.views(), _HELD_IN_THE_CATALOG, duckdb.__version__))
    path = cache_folder() / f"catalog-{digest(declarations, Path(__file__).read_text('utf-8'))}.duckdb"
    if not path.exists():
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            with connect("1GB", Path(folder)) as con:
                con.execute(
                    f"attach {literal(Path(folder, path.name))} as warehouse (storage_version 'v1.0.0')"
                )
                con.execute("use warehouse; begin")
                _declare(con)
                con.execute("commit")
            Path(folder, path.name).replace(path)
    return path


def set_rows(con: Connection, table: Table, query: str) -> None:
    con.execute(f"create or replace macro {_macro(table)} as table {query}")


def _macro(table: Table) -> str:
    return f"{table.name}_files()"


def _declare(con: Connection) -> None:
    stored = declared.tables().values()
    for schema in sorted({table.name.partition(".")[0] for table in stored}):
        con.execute(f"create schema {schema}")
    for table in stored:
        set_rows(con, table, table.no_rows)
        con.execute(f"create view {table.name} as from {_macro(table)}")
        comment(con, "view", table.name, table.comment, {c.name: c.comment for c in table.columns})
    for table in _HELD_IN_THE_CATALOG:
        con.execute(f"create table {table.name} as {table.no_rows}")
        comment(con, "table", table.name, table.comment, {c.name: c.comment for c in table.columns})
    for view in declared.views():
        con.execute(f"create view {view.name} as {view.query}")
        comment(con, "view", view.name, view.comment, _column_comments(con, view))


def _column_comments(con: Connection, view: View) -> dict[str, str]:
    inherited = {c.name: c.comment for name in reversed(view.like) for c in declared.tables()[name].columns}
    known = inherited | dict(view.comments)
    return {column: known[column] for column in con.table(view.name).columns}
