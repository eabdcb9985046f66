"""Meetings and candidate groups, against plain computations on a dense matrix."""

from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage, to_tree

from analytics.leads.groups import BLOCK, tree_groups
from analytics.leads.meetings import meetings_in
from tests.support.leads import searched


def test_meetings_count_tenders_and_not_their_items():
    _, search = searched("many_items", rounds=160)
    market = search.market
    entered = np.zeros((market.bidders, market.tender.max() + 1))
    entered[market.bidder, market.tender[market.contest]] = 1
    expected = np.triu(entered @ entered.T, 1)
    pairs = meetings_in(market, np.arange(market.contests.height))
    found = np.zeros_like(expected)
    found[pairs.a, pairs.b] = pairs.met
    assert np.array_equal(found, np.where(expected >= 3, expected, 0))
    assert np.array_equal(pairs.entered, entered.sum(axis=1))


def test_the_groups_are_the_nodes_of_the_dense_tree_with_their_sums():
    a, b = np.triu_indices(12, 1)
    similarity, weight = np.random.default_rng(0).uniform(0.1, 1, (2, len(a)))
    groups = tree_groups(a, b, similarity, weight)
    found = {tuple(groups.bidders(k)): groups.inner[0, k] for k in range(len(groups.size))}
    nodes = [
        sorted(node.pre_order()) for node in to_tree(linkage(1 - similarity, "average"), rd=True)[1][12:]
    ]
    assert found == pytest.approx({tuple(n): weight[np.isin(a, n) & np.isin(b, n)].sum() for n in nodes})


def test_a_group_survives_in_a_graph_of_many_blocks():
    rng, ring = np.random.default_rng(1), (5, 300, 700, 900)
    weak = np.unique(np.sort(rng.integers(4 * BLOCK, size=(6000, 2))), axis=0)
    weak = weak[(weak[:, 0] < weak[:, 1]) & ~np.isin(weak, ring).all(axis=1)]
    a, b = np.concatenate([weak, list(combinations(ring, 2))]).T
    groups = tree_groups(a, b, np.append(rng.uniform(0.1, 0.6, len(weak)), np.full(6, 0.8)), leaves=3 * BLOCK)
    assert ring in {tuple(groups.bidders(k)) for k in range(len(groups.size))}
