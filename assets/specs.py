"""What Dagster is told about each asset. Every edge is a read, and each group reads only earlier groups."""

import re
from collections.abc import Iterator
from typing import Any

import dagster as dg

from assets.keys import fetches_of, model_key, step_key, table_key
from assets.nodes import Node, nodes_of
from assets.work.dbt import manifest_json
from warehouse import declared
from warehouse.domains import DOMAINS
from warehouse.steps import Domain, Step

_DESCRIPTIONS = {
    "publish": "Swaps into warehouse.duckdb the partitions that have passed every gate and been audited.",
    "complete": "Green where a partition is published with nothing missing. A partial one stays grey.",
}


def spec_of(domain: Domain, node: Node) -> dg.AssetSpec:
    step = node.step
    if step is None:
        return _table_spec(node.name, deps=fetches_of(domain, node.name), group_name=f"{domain.name}_raw")
    if node.kind == "model":
        return _model_spec(domain, step, node.name)
    if node.kind == "complete":
        deps = [step_key(domain, step)]
    elif (
        node.kind == "publish"
    ):  # It reads each gate's verdict, and takes each audit's and each build's files.
        deps = [each.key for each in nodes_of(domain) if each.kind in ("gate", "audit") or _is_mart(each)]
    else:
        deps = [_key_read(domain, step, table) for table in step.reads]
    layer, kind = {"gate": ("gates", "greatexpectations"), "audit": ("audits", "python")}.get(
        node.kind, ("published", "duckdb")
    )
    return dg.AssetSpec(
        node.key,
        deps=set(deps),
        group_name=f"{domain.name}_{layer}",
        kinds={kind},
        description=_DESCRIPTIONS.get(node.kind),
    )


def dbt_tests_of(model: str) -> list[str]:
    nodes = manifest_json()["nodes"]
    children = (nodes.get(child, {}) for child in manifest_json()["child_map"][f"model.bidaudit.{model}"])
    return [child["name"] for child in children if child.get("attached_node") == f"model.bidaudit.{model}"]


def shared_tables() -> dict[str, list[dg.AssetKey]]:
    """The tables that belong to no one domain, each with the audits that write to it."""
    tables: dict[str, list[dg.AssetKey]] = {}
    for domain in DOMAINS.values():
        tables |= {name: [] for name in set(domain.inputs) - {table.name for table in domain.tables}}
        for step in (step for step in domain.steps if step.kind == "audit"):
            for table in step.writes:
                tables.setdefault(table, []).append(step_key(domain, step))
    return tables


def unpartitioned_specs() -> Iterator[dg.AssetSpec]:
    """The shared tables, and the views that analysts query."""
    for name, writers in shared_tables().items():
        yield _table_spec(name, deps=writers, group_name="findings" if writers else "shared_inputs")
    known = {*declared.tables(), *(view.name for view in declared.views())}
    for view in declared.views():
        yield dg.AssetSpec(
            table_key(view.name),
            deps=[table_key(name) for name in sorted(known & set(re.findall(r"\w+\.\w+", view.query)))],
            description=f"{view.comment}\n\n```sql\n{view.query}\n```",
            metadata={"dagster/table_name": view.name},
            group_name="views",
            kinds={"duckdb", "view"},
            is_virtual=True,
        )


def _table_spec(name: str, **attributes: Any) -> dg.AssetSpec:
    table = declared.tables()[name]
    columns = [dg.TableColumn(column.name, column.type, column.comment) for column in table.columns]
    metadata = {"dagster/column_schema": dg.TableSchema(columns), "dagster/table_name": name}
    return dg.AssetSpec(
        table_key(name), description=table.comment, metadata=metadata, kinds={"parquet"}, **attributes
    )


def _model_spec(domain: Domain, step: Step, model: str) -> dg.AssetSpec:
    """The tables of the schema `run` are the runner's bookkeeping, and so no lineage."""
    manifest, table = manifest_json(), model.replace("__", ".", 1)
    node = manifest["nodes"][f"model.bidaudit.{model}"]
    sources = [dg.AssetKey(source) for source in node["sources"] if source[0] != "run"]
    return dg.AssetSpec(
        model_key(model),
        deps={*sources, *(model_key(ref["name"]) for ref in node["refs"])},
        description=f"{node['description']}\n\n```sql\n{node['raw_code']}\n```",
        metadata={"dagster/table_name": table} if table in declared.tables() else {},
        group_name=f"{domain.name}_{step.name.removeprefix(f'{domain.name}_')}",
        kinds={"dbt", "duckdb"},
    )


def _key_read(domain: Domain, step: Step, table: str) -> dg.AssetKey:
    writer = domain.writers.get((step, table))
    return step_key(domain, writer) if writer and writer.kind == "audit" else table_key(table)


def _is_mart(node: Node) -> bool:
    return node.step is not None and node.name.replace("__", ".", 1) in node.step.writes
