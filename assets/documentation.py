"""Descriptions, column meanings and column lineage. Only the UI needs them, so only it pays for them."""

from functools import cache
from pkgutil import resolve_name

import dagster as dg

from assets.keys import model_key
from assets.nodes import Node, nodes_of
from assets.work.columns import column_meanings, model_columns
from warehouse.domains import DOMAINS
from warehouse.steps import Step


def documented(spec: dg.AssetSpec) -> dg.AssetSpec:
    node = _nodes().get(spec.key)
    if node and node.kind == "model":
        return spec.merge_attributes(metadata=_columns(node.name))
    if node and node.step and node.step.runs:
        return spec.replace_attributes(description=_description(node.step))
    return spec


@cache
def _nodes() -> dict[dg.AssetKey, Node]:
    return {node.key: node for domain in DOMAINS.values() for node in nodes_of(domain)}


def _description(step: Step) -> str:
    runs = resolve_name(step.runs)
    if step.kind == "gate":
        return runs.description
    period = "the trailing window" if "window" in step.reads.values() else "each partition"
    lines = [
        f"- `{each.name}`, led by `{each.metric}`. {getattr(each.metric, 'meaning', '')}" for each in runs
    ]
    return "\n".join([f"Audits {period}, and writes {', '.join(step.writes)}.\n", *lines])


def _columns(model: str) -> dict[str, object]:
    schema, lineage = [], {}
    for column in model_columns()[model]:
        name, sources = column["name"], column["sources"]
        lineage[name] = [dg.TableColumnDep(model_key(table), source) for table, source in sources]
        # Dagster's open-source UI draws no column graph, so each column also says where it comes from.
        origin = ", ".join(f"`{table}.{source}`" for table, source in sources)
        description = f"{column_meanings().get((model, name), '')} {f'From {origin}.' if origin else ''}"
        schema.append(dg.TableColumn(name, column["type"], description.strip()))
    return {
        "dagster/column_schema": dg.TableSchema(schema),
        "dagster/column_lineage": dg.TableColumnLineage(lineage),
    }
