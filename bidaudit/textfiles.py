"""Query results as CSV and JSON files."""

from pathlib import Path

from duckdb import DuckDBPyRelation

from warehouse.duck import Connection, literal, quoted


def write_csv(rows: DuckDBPyRelation, path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    cells = [
        rf"regexp_replace(#{i}, '^([=+\-@\t\r])', '''\1')" if str(kind) == "VARCHAR" else f"#{i}"
        for i, kind in enumerate(rows.types, 1)
    ]
    _select(rows, cells).write_csv(str(path), header=True)


def write_json(con: Connection, rows: DuckDBPyRelation, path: Path) -> None:
    """Wei stay exact whole numbers, where DuckDB would round a decimal to a double."""
    cells = [
        f"#{i}::hugeint" if str(kind) == "DECIMAL(38,0)" else f"#{i}" for i, kind in enumerate(rows.types, 1)
    ]
    con.register("result", _select(rows, cells))
    con.execute(f"copy result to {literal(path)} (format json, array true)")


def _select(rows: DuckDBPyRelation, cells: list[str]) -> DuckDBPyRelation:
    return rows.project(
        ", ".join(f"{cell} as {quoted(name)}" for cell, name in zip(cells, rows.columns, strict=True))
    )
