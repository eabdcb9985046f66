"""`bidaudit export`"""

from pathlib import Path
from typing import Literal

import click

from bidaudit.cli.common import shared_options, warehouse


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(["duckdb", "parquet", "csv"]),
    help="[default: duckdb if PATH ends in .duckdb or .db, else parquet]",
)
@click.option(
    "--table", "tables", multiple=True, metavar="NAME", help="A table or schema.  [default: all but raw]"
)
@shared_options
def export(path: Path, form: Literal["duckdb", "parquet", "csv"] | None, tables: tuple[str, ...]) -> None:
    """Copy the warehouse to one DuckDB file, or to a folder of Parquet or CSV tables.

    \b
    bidaudit export audit.duckdb
    bidaudit export findings --format csv --table audits --table mev.operators
    """
    written = warehouse().export(path, format=form, tables=tables)
    click.echo(f"Wrote {len(written)} tables to {path}")
