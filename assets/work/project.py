"""The whole dbt project in one database, for documenting and testing it rather than for building."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from assets.work.dbt import invoke
from warehouse import declared
from warehouse.domains import DOMAINS
from warehouse.duck import Connection, connect, scan
from warehouse.manifest import Fragment
from warehouse.settings import Settings
from warehouse.task import create_run_tables, private_database


class Project(NamedTuple):
    """`folder` is what dbt's commands are invoked with, and `models` are dbt's nodes in the order of building."""

    con: Connection
    folder: Path
    models: list[Any]

    def show(self, files: Sequence[Fragment], home: Path) -> None:
        """Put a workspace's files in place of the empty sources and marts."""
        for table in declared.tables().values():
            if table.grain:
                self.con.execute(f"drop table {table.model}")
            if table.grain or _is_source(table.name):
                rows = scan(table, (file for file in files if file.table == table.name), home)
                self.con.execute(f"create or replace view {table.model} as {rows}")


@contextmanager
def built_on_nothing() -> Iterator[Project]:
    """Every model, with every source empty and every setting at its default."""
    settings = Settings()
    params = {name: value for domain in DOMAINS for name, value in settings.params(domain, domain).items()}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with connect(settings.memory_limit, folder, private_database(folder)) as con:
            con.execute("create schema raw; create schema quality")
            for table in (table for table in declared.tables().values() if _is_source(table.name)):
                con.execute(f"create view {table.name} as {table.no_rows}")
            create_run_tables(con, "", params, [], [])
            results: Any = invoke(["run"], folder).result
            if errors := [result.message for result in results if result.status == "error"]:
                raise RuntimeError("\n".join(errors))
            yield Project(con, folder, [result.node for result in results])


def _is_source(table: str) -> bool:
    return table.startswith(("raw.", "quality."))
