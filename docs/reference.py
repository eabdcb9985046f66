"""Writes tables.md, metrics.md and settings.md from the declarations:  python docs/reference.py"""

import json
import tempfile
from collections.abc import Iterator
from importlib import import_module
from itertools import groupby
from pathlib import Path
from pkgutil import iter_modules

from pydantic import BaseModel, SecretStr

from analytics import findings
from warehouse.reading import read_catalog
from warehouse.settings import Settings
from warehouse.workspace import Workspace

TABLES = """\
# Tables

Every table and column carries these comments in the warehouse too. Time is UTC, periods are inclusive dates, wei are
`DECIMAL(38,0)` and identifiers are text. [Queries](queries.md) shows how to open it.
"""

METRICS = """\
# Metrics

These are the values of `metric` in `audits.results`. A metric's main figure has the variant `default`, and a `*` in a
variant stands for any text.
"""

SETTINGS = """\
# Settings

Settings are optional, and live in `bidaudit.toml` inside the workspace. A misspelt name is an error. A change makes
stale only the steps that depend on it, and the next `bidaudit run` redoes those. `max_bid_eth` and `fork_slot` apply
when a file is read, so add it again after changing them.

```toml
memory_limit = "8GB"

[update]
bids = "archive_top"

[procurement.markets.roads]
firm_grain = "raiz"
```
"""


def tables_page() -> Iterator[str]:
    yield TABLES
    with tempfile.TemporaryDirectory() as home:
        workspace = Workspace(home)
        workspace.create()
        with read_catalog(workspace).con as con:
            columns = con.execute(
                """
                select schema_name, table_name, t.comment, column_name, data_type, c.comment
                from duckdb_columns as c
                inner join (
                    select table_oid, comment from duckdb_tables union all select view_oid, comment from duckdb_views
                ) as t using (table_oid)
                where database_name = 'warehouse'
                order by schema_name in ('quality', 'raw'), schema_name, table_name, column_index
                """
            ).fetchall()
    for schema, of_schema in groupby(columns, lambda column: column[0]):
        yield f"## {schema}\n"
        for (table, about), rows in groupby(of_schema, lambda column: column[1:3]):
            yield f"<details><summary><code>{schema}.{table}</code>: {about}</summary>\n"
            yield "| Column | Type | Meaning |\n|---|---|---|"
            yield from (f"| `{name}` | `{kind}` | {_cell(comment)} |" for *_, name, kind, comment in rows)
            yield "\n</details>\n"


def metrics_page() -> Iterator[str]:
    yield METRICS
    modules = (import_module(f"{findings.__name__}.{each.name}") for each in iter_modules(findings.__path__))
    yield "| Metric | Unit | Meaning | Other variants |\n|---|---|---|---|"
    for metric in sorted({metric for module in modules for metric in findings.metrics_of(module)}):
        variants = ", ".join(f"`{variant}`" for variant in metric.variants)
        yield f"| `{metric}` | {metric.unit} | {_cell(metric.meaning)} | {variants} |"
    yield ""


def settings_page() -> Iterator[str]:
    yield SETTINGS
    settings = Settings()
    yield from _section("Top level", settings)
    for name, value in settings:
        if isinstance(value, BaseModel):
            yield from _section(f"`[{name}]`", value)


def _section(title: str, section: BaseModel) -> Iterator[str]:
    yield f"## {title}\n\n| Setting | Default | Meaning |\n|---|---|---|"
    for name, value in section:
        if not isinstance(value, BaseModel):
            field = type(section).model_fields[name]
            shown = (
                ""
                if value in (None, (), {})
                else f"`{json.dumps(value, default=SecretStr.get_secret_value)}`"
            )
            choices = [
                json.dumps(choice)
                for choice in getattr(field.annotation, "__args__", ())
                if isinstance(choice, str | int)
            ]
            one_of = f" One of `{'`, `'.join(choices)}`." if choices else ""
            yield f"| `{name}` | {shown} | {_cell(field.description or '')}{one_of} |"
    yield ""


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


PAGES = {"tables.md": tables_page, "metrics.md": metrics_page, "settings.md": settings_page}

if __name__ == "__main__":
    for page, lines in PAGES.items():
        Path(__file__).with_name(page).write_text("\n".join(lines()), encoding="utf-8")
