"""`bidaudit sql`"""

import shutil
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

import click
import duckdb

from bidaudit.cli.common import aligned, shared_options, warehouse
from bidaudit.files import refuse_overwriting
from bidaudit.textfiles import write_csv, write_json

TABLE_ROWS = 10_000


@click.command()
@click.argument("query")
@click.option(
    "--format", "form", type=click.Choice(["table", "csv", "json"]), default="table", show_default=True
)
@shared_options
def sql(query: str, form: str) -> None:
    """Query the warehouse, which is opened read-only.

    \b
    bidaudit sql "select market, metric, value from audits.latest where variant = 'default'"
    bidaudit sql "from mev.operators" --format csv > operators.csv
    bidaudit sql "select schema_name, view_name, comment from duckdb_views"
    """
    workspace = warehouse()
    refuse_overwriting(query, workspace.home)
    with workspace.connect() as con, tempfile.TemporaryDirectory() as folder:
        rows, path = con.sql(query), Path(folder, "result")
        if rows is None:
            return
        if form == "table":
            _print_table(rows)
            return
        if form == "csv":
            write_csv(rows, path)
        else:
            write_json(con, rows, path)
        with path.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)


def _print_table(relation: duckdb.DuckDBPyRelation) -> None:
    rows = relation.limit(TABLE_ROWS + 1).fetchall()
    columns = range(len(relation.columns))
    is_number = [any(type(row[i]) in (int, float, Decimal) for row in rows) for i in columns]
    cells = [["" if cell is None else cell for cell in row] for row in rows[:TABLE_ROWS]]
    click.echo("\n".join(aligned([relation.columns, *cells], right=is_number)))
    if len(rows) > TABLE_ROWS:
        click.echo(f"These are the first {TABLE_ROWS:,} rows. Get them all with:  --format csv", err=True)
