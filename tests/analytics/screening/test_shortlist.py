from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analytics.ranking.metrics import Ranking
from analytics.screening.frontier import Files
from analytics.screening.shortlist import reranked


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.integers(0, 2), min_size=5, max_size=5),
    st.sets(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1),
    st.integers(1, 5),
)
def test_the_cost_of_a_gate_is_the_mean_over_every_way_of_breaking_ties(score, entries, gate):
    item, firm = np.array(sorted(entries)).T
    bid_rows, costs = np.array([1.0, 10, 100, 1000]), []
    for order in permutations(range(5)):
        opened = np.unique(item[np.isin(firm, sorted(order, key=lambda f: -score[f])[:gate])])
        costs.append((len(opened), bid_rows[opened].sum()))
    in_gate = Ranking(np.array(score)).in_top(gate)
    assert Files(item, firm, bid_rows).cost(in_gate) == pytest.approx(np.mean(costs, axis=0))


def test_reranking_keeps_the_best_of_the_gate_and_shares_places_among_ties():
    in_gate, second = np.array([1, 1, 1, 0.5, 0.5, 0]), Ranking(np.array([1, 1, 5, 4, 0, 9]))
    assert reranked(in_gate, second, 2) == pytest.approx([0.25, 0.25, 1, 0.5, 0, 0])
