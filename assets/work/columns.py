"""Each dbt model's columns and the columns they come from, found once by building the models on no rows."""

from collections.abc import Iterator
from functools import cache
from typing import Any, TypedDict

from sqlglot import exp, parse_one
from sqlglot.lineage import lineage
from sqlglot.optimizer import build_scope, qualify

from assets.work.project import built_on_nothing
from warehouse import declared
from warehouse.cache import cached
from warehouse.code import code_stamp
from warehouse.dbt_source import declarations
from warehouse.table import DAY, MARKET

_EVERYWHERE = {column.name: column.comment for column in (DAY, MARKET)}


class ModelColumn(TypedDict):
    name: str
    type: str
    sources: list[tuple[str, str]]  # a model or raw table, and its column


@cache
def model_columns() -> dict[str, list[ModelColumn]]:
    """By model name. It takes seconds, so it is cached."""
    return cached(f"columns-{code_stamp('dbt_project', 'warehouse')}", lambda: dict(_traced_columns()))


@cache
def column_meanings() -> dict[tuple[str, str], str]:
    """By model and column. A column that has no meaning of its own takes that of the one it is passed on from."""
    meanings = {
        (t.model, column.name): column.comment for t in declared.tables().values() for column in t.columns
    }
    for model, (_, entry) in declarations().items():
        meanings |= {
            (model, c["name"]): c["description"].strip()
            for c in entry.get("columns", ())
            if "description" in c
        }
    for model, columns in model_columns().items():  # dbt built them in order, so sources come first.
        for column in columns:
            name, sources = column["name"], column["sources"]
            inherited = (meanings.get((table, source)) for table, source in sources if source == name)
            if meaning := next(filter(None, inherited), _EVERYWHERE.get(name)):
                meanings.setdefault((model, name), meaning)
    return meanings


def _traced_columns() -> Iterator[tuple[str, list[ModelColumn]]]:
    schema: dict[str, Any] = {}
    with built_on_nothing() as project:
        query = (
            "select schema_name, table_name, column_name, data_type from duckdb_columns order by column_index"
        )
        for group, table, column, kind in project.con.execute(query).fetchall():
            schema.setdefault(group, {}).setdefault(table, {})[column] = kind
    for model in project.models:
        sources = _sources(model.compiled_code, {"memory": schema})
        columns = schema["main"][model.name].items()
        yield model.name, [ModelColumn(name=n, type=t, sources=sources.get(n, [])) for n, t in columns]


def _sources(sql: str, schema: dict[str, Any]) -> dict[str, list[tuple[str, str]]]:
    query: Any = qualify.qualify(
        parse_one(sql, "duckdb"), "duckdb", schema=schema, validate_qualify_columns=False
    )
    # sqlglot pairs a union's columns by position, so those that are paired by name are put in one order.
    for union in (each for each in query.find_all(exp.Union) if each.args.get("by_name")):
        given = {column.alias_or_name: column for column in union.right.selects}
        names = union.left.named_selects
        union.right.set("expressions", [given.get(name, exp.null().as_(name)) for name in names])
    scope = build_scope(query)
    return {
        column: sorted(
            {
                (
                    table.name if table.db == "main" else f"{table.db}.{table.name}",
                    exp.to_column(node.name).name,
                )
                for node in lineage(
                    column, query, schema, dialect="duckdb", scope=scope, trim_selects=False
                ).walk()
                if isinstance(table := node.expression, exp.Table) and table.db in ("main", "raw")
            }
        )
        for column in query.named_selects
    }
