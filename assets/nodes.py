"""A domain's partitioned assets, and the colour that each partition of each should have in Dagster."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import dagster as dg

from assets.keys import model_key, step_key, table_key
from assets.work.dbt import models_in_order
from warehouse.digest import digest
from warehouse.plan import Plan
from warehouse.status import statuses
from warehouse.steps import Domain, Step


@dataclass(frozen=True)
class Node:
    """One asset. `name` is its raw table's or dbt model's name, or else its step's."""

    key: dg.AssetKey
    kind: Literal["raw", "model", "gate", "audit", "publish", "complete"]
    name: str
    step: Step | None = None


class Mark(NamedTuple):
    """Green has passed, on the data of that `version`. Red is held back here or before. Grey is all the rest."""

    colour: Literal["green", "red", "grey"]
    version: str = ""


Marks = dict[tuple[dg.AssetKey, str], Mark]
RED, GREY = Mark("red"), Mark("grey")


@cache
def nodes_of(domain: Domain) -> list[Node]:
    """Each comes after those that it reads."""
    own = {table.name for table in domain.tables}
    nodes = [Node(table_key(table), "raw", table) for table in domain.inputs if table in own]
    for step in domain.chain:
        if step.kind == "build":
            nodes += [Node(model_key(model), "model", model, step) for model in models_in_order(step)]
        else:
            nodes.append(Node(step_key(domain, step), step.kind, step.name, step))
    nodes.append(Node(dg.AssetKey([domain.name, "complete"]), "complete", "complete", domain.publish))
    first: dict[dg.AssetKey, Node] = {}  # A view that several steps build belongs to the first of them.
    for node in nodes:
        first.setdefault(node.key, node)
    return list(first.values())


def marks_of(plan: Plan, nodes: Collection[Node], partitions: Collection[str]) -> Marks:
    """For each of these assets and each of these partitions that has data."""
    known = statuses(plan) if any(node.kind == "complete" for node in nodes) else {}
    partial = {partition for partition, status in known.items() if status.status == "partial"}
    return {
        (node.key, partition): GREY
        if node.kind == "complete" and partition in partial
        else _mark(plan, node, partition)
        for node in nodes
        for partition in partitions
        if partition in plan.states
    }


def _mark(plan: Plan, node: Node, partition: str) -> Mark:
    if node.step is None:
        files = plan.files(None, node.name, partition)
        return RED if any(file.lost for file in files) else Mark("green", digest(*(f.digest for f in files)))
    state = plan.states[partition].steps[node.step]
    return Mark("green", state.fingerprint) if state.has_passed else RED if state.is_stopped else GREY
