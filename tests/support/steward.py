"""Looking at a workspace as a steward does, through Dagster's own account of each partition."""

import os
import signal

import dagster as dg

from assets.keys import partitioning, partitions_name
from assets.nodes import nodes_of
from orchestration.instance import dagster_home
from tests.support.pipeline import cli, damage, rows
from tests.support.processes import PROCESSES
from warehouse.domains.mev import MEV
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


def assert_true_colours(warehouse, instance, domain=MEV, *, is_settled):
    """Until the daemon has caught up, grey may stand for green or red. Nothing else may differ from `status`."""
    query = f"select partition, status, step from quality.partitions where domain = '{domain.name}'"
    known = {partition: (status, step) for partition, status, step in rows(warehouse, query)}
    shown, order = colours(instance, domain), [step.name for step in domain.chain]
    assert set(known) <= set(shown)
    for partition, assets in shown.items():
        status, at = known.get(partition, ("missing", None))
        for node in nodes_of(domain):
            if status == "missing" or (status == "partial" and node.kind == "complete"):
                allowed = {"grey"}
            elif node.step is None:
                allowed = {"green", "red"} if status == "held_back" else {"green"}
            elif at is None or order.index(node.step.name) < order.index(at):
                allowed = {"green"}
            elif status == "held_back":
                allowed = {"red"}
            else:  # An audit need not wait for the sibling at which the partition is pending.
                allowed = {"grey", "green"} if node.kind == "audit" and node.step.name != at else {"grey"}
            allowed |= set() if is_settled else {"grey"}
            assert assets[node.key.path[-1]] in allowed, (partition, status, at, node.key)


def mishap(action, warehouse, files, rng):
    """One of the things that happen to a workspace of MEV days."""
    held = [
        input_id
        for (input_id,) in rows(warehouse, "select input_id from quality.inputs where kind = 'mev-bids'")
    ]
    stored = sorted(warehouse.home.glob("data/raw.mev_bids/*/*"))
    if action == "add":
        warehouse.add("mev-bids", rng.choice(files))
    elif action == "damage" and stored and rng.random() < 0.3:
        rng.choice(stored).unlink()
    elif action == "damage":
        warehouse.add("mev-bids", damage(rng.choice(files)))
    elif action == "remove" and held:
        warehouse.remove(rng.choice(held))
    elif action == "kill":
        killed_during(warehouse, rng.choice([step.name for step in MEV.steps]))
    elif action == "run":
        warehouse.run()


def killed_during(warehouse, step):
    """`bidaudit run --full`, killed as it starts this step."""
    process = PROCESSES.Process(target=_run_until, args=(warehouse.home, step))
    process.start()
    process.join()


def _run_until(home, step):
    from warehouse import advance

    attempt = advance._attempt
    advance._attempt = lambda task: (
        os.kill(os.getpid(), signal.SIGKILL) if task.step.name == step else attempt(task)
    )
    cli(home, "run", "--full")
