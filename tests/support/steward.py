"""Looking at a workspace as a steward does, through Dagster's own account of each partition."""

import dagster as dg

from assets.keys import partitioning, partitions_name
from assets.nodes import nodes_of
from orchestration.instance import dagster_home
from warehouse.workspace import Workspace

COLOURS = {"MATERIALIZED": "green", "FAILED": "red", "IN_PROGRESS": "running"}


def dagster_of(warehouse):
    return dg.DagsterInstance.from_config(str(dagster_home(Workspace(warehouse.home))))


def colours(instance, domain):
    """For each partition that Dagster lists, each asset's colour by the last part of its key."""
    partitions = instance.get_dynamic_partitions(partitions_name(domain))
    found = {partition: {} for partition in partitions}
    for node in nodes_of(domain):
        shown = (
            instance.get_status_by_partition(node.key, partitions, partitioning(domain)["partitions_def"])
            or {}
        )
        for partition in partitions:
            status = shown.get(partition)
            found[partition][node.key.path[-1]] = COLOURS[status.name] if status else "grey"
    return found
