"""The asset graph as a steward sees it."""

from graphlib import TopologicalSorter

import dagster as dg
import pytest

from assets.keys import FETCHES
from warehouse.domains import DOMAINS


@pytest.fixture(scope="module")
def defs():
    from orchestration.definitions import defs

    dg.Definitions.validate_loadable(defs)
    return defs


@pytest.fixture(scope="module")
def graph(defs):
    return defs.resolve_asset_graph()


def parents(graph, name):
    return {key.to_user_string() for key in graph.get(dg.AssetKey(name.split("/"))).parent_keys}


def test_every_asset_is_described(graph):
    assert [node.key for node in graph.asset_nodes if not node.description] == []


def test_every_column_has_a_meaning(graph):
    schemas = {node.key: node.metadata.get("dagster/column_schema") for node in graph.asset_nodes}
    bare = [
        f"{key.path[-1]}.{column.name}"
        for key, schema in schemas.items()
        for column in (schema.columns if schema else ())
        if not column.description or column.description.startswith("From `")
    ]
    assert bare == []
    assert schemas[dg.AssetKey(["mev", "stg_mev__bids"])].columns


def test_groups_form_no_cycle(graph):
    groups = TopologicalSorter()
    for node in graph.asset_nodes:
        groups.add(
            node.group_name, *{graph.get(key).group_name for key in node.parent_keys} - {node.group_name}
        )
    assert len(list(groups.static_order())) > 4 * len(DOMAINS)


def test_edges_are_reads(graph):
    assert parents(graph, "mev/stg_mev__bids") == {"raw/mev_bids"}
    assert parents(graph, "mev/day_pairs") == {"mev/conformed_bids"}
    assert "mev/day_pairs" in parents(graph, "mev/day_market")
    assert "procurement/screens" not in parents(graph, "procurement/outcomes")


def test_what_analysts_query_is_in_the_lineage(graph):
    assert parents(graph, "mev/bids") == {"raw/mev_bids", "mev/duplicate_bids"}
    assert "procurement/entries" in parents(graph, "procurement/participations")
    assert {"mev/day_pairs", "procurement/screens", "llm/agents"} <= parents(graph, "audits/results")
    assert parents(graph, "raw/tenders") == {"procurement/portal_fetch"}


@pytest.mark.parametrize("domain", DOMAINS)
def test_lineage_is_unbroken_from_each_source_to_what_is_published(graph, domain):
    upstream = dg.AssetSelection.assets([domain, "complete"]).upstream().resolve(graph)
    assert {node.key for node in graph.asset_nodes if node.group_name.startswith(domain)} <= upstream
    roots = {key for key in upstream if not graph.get(key).parent_keys}
    assert all(key.path[0] in ("raw", "quality") or key in FETCHES.values() for key in roots)


@pytest.mark.parametrize("domain", DOMAINS)
def test_the_job_that_rebuilds_needs_no_network(defs, domain):
    assert not defs.resolve_job_def(f"audit_{domain}").asset_layer.executable_asset_keys & set(
        FETCHES.values()
    )
