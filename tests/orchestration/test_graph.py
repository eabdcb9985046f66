"""The asset graph as a steward sees it."""

import dagster as dg
import pytest

from warehouse.domains import DOMAINS


@pytest.fixture(scope="module")
def graph():
    from orchestration.definitions import defs

    dg.Definitions.validate_loadable(defs)
    return defs.resolve_asset_graph()


def test_every_asset_is_described_and_grouped_by_domain_and_layer(graph):
    layers = ("raw", "staging", "intermediate", "marts", "gates", "audits", "published")
    groups = {f"{domain}_{layer}" for domain in DOMAINS for layer in layers} | {"labels"}
    assert [
        node.key for node in graph.asset_nodes if not node.description or node.group_name not in groups
    ] == []


@pytest.mark.parametrize("domain", DOMAINS)
def test_lineage_is_unbroken_from_each_source_to_what_is_published(graph, domain):
    published = dg.AssetKey([domain, "publish"])
    upstream = dg.AssetSelection.assets(published).upstream().resolve(graph)
    assert {node.key for node in graph.asset_nodes if node.group_name.startswith(domain)} <= upstream
    roots = {key.to_user_string() for key in upstream if not graph.get(key).parent_keys}
    assert all(root.startswith("raw/") or root == "mev/fetch" for root in roots)
