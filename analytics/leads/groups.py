"""Candidate groups of bidders: every node of an average-linkage tree over the pairs that met."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from analytics.arrays import Floats, Ints
from analytics.ranking.bins import dense, members

MAX_GROUP = 40
MAX_LEAVES = 10_000
BLOCK = 250  # Bidders are clustered in blocks of at most this many, so that no large matrix is needed.


class Groups(NamedTuple):
    leaves: Ints
    start: Ints
    size: Ints
    inner: Floats  # For each weight and group, the sum over the pairs within the group.

    def bidders(self, group: int) -> Ints:
        return np.sort(self.leaves[self.start[group] : self.start[group] + self.size[group]])

    def disjoint(self, groups: Ints, order: Floats) -> Iterator[int]:
        """Those of these groups that share no bidder with one that comes earlier in `order`."""
        is_taken = np.zeros(len(self.leaves), bool)
        for group in groups[np.argsort(order[groups], kind="stable")]:
            own = slice(self.start[group], self.start[group] + self.size[group])
            if not is_taken[own].any():
                is_taken[own] = True
                yield group


def tree_groups(a: Ints, b: Ints, similarity: Floats, *weights: Floats, leaves: int = MAX_LEAVES) -> Groups:
    """Clusters by a `similarity` between 0 and 1, which is 0 for the pairs that are not given.

    Only so many `leaves` take part: the bidders with the most similar partners.
    """
    if not len(a):
        return Groups(a, a, a, np.empty((len(weights), 0)))
    best = np.zeros(max(a.max(), b.max()) + 1)
    np.maximum.at(best, np.concatenate([a, b]), np.tile(similarity, 2))
    is_leaf = best >= np.sort(best)[-leaves:][0]
    pairs = np.flatnonzero(is_leaf[a] & is_leaf[b])
    pairs = pairs[np.argsort(-similarity[pairs], kind="stable")]
    a, b, values = a[pairs], b[pairs], np.stack([x[pairs] for x in (similarity, *weights)])
    block = _blocks(a, b)
    within = np.flatnonzero(block[a] == block[b])
    # Small blocks share a tree, since its cost is mostly that of the call.
    sizes = np.bincount(block[np.union1d(a, b)])
    tree = dense((np.cumsum(sizes) // (BLOCK // 2))[block[a[within]]])
    trees = [_tree(a[within[at]], b[within[at]], values[:, within[at]]) for at in members(tree)]
    offsets = np.cumsum([0, *(len(tree.leaves) for tree in trees)])
    return Groups(
        np.concatenate([tree.leaves for tree in trees]),
        np.concatenate([tree.start + offset for tree, offset in zip(trees, offsets, strict=False)]),
        np.concatenate([tree.size for tree in trees]),
        np.concatenate([tree.inner for tree in trees], axis=1),
    )


def linked(a: Ints, b: Ints) -> list[Ints]:
    """The places of the pairs in each set of bidders that these pairs connect."""
    if not len(a):
        return []
    size = int(max(a.max(), b.max())) + 1
    label = connected_components(csr_array((np.ones(len(a)), (a, b)), (size, size)), directed=False)[1]
    return members(dense(label[a]))


def _tree(a: Ints, b: Ints, values: Floats) -> Groups:
    bidders, local = np.unique([a, b], return_inverse=True)
    count = len(bidders)
    distance = np.ones((count, count))
    distance[local[0], local[1]] = distance[local[1], local[0]] = 1 - values[0]
    merges = linkage(squareform(distance, checks=False), "average")
    order = leaves_list(merges)
    place = np.argsort(order)
    starts = place.tolist()
    for left in merges[:, 0].astype(int).tolist():
        starts.append(starts[left])
    is_group = (merges[:, 2] < 1) & (merges[:, 3] <= MAX_GROUP)
    start, size = np.array(starts[count:])[is_group], merges[is_group, 3].astype(int)
    # A node's leaves stand together, so its pairs fill a square, which running sums give at once.
    sums = np.zeros((len(values) - 1, count + 1, count + 1))
    sums[:, place[local[0]] + 1, place[local[1]] + 1] = values[1:]
    sums, stop = sums.cumsum(axis=1).cumsum(axis=2), start + size
    inner = sums[:, stop, stop] - sums[:, start, stop] - sums[:, stop, start] + sums[:, start, start]
    return Groups(bidders[order], start, size, inner.round(8))


@njit(cache=True, nogil=True)
def _blocks(a: Ints, b: Ints) -> Ints:
    """Joins the two sides of each pair in turn, unless that would make a block too large."""
    block = np.arange(max(a.max(), b.max()) + 1)
    size, following = np.ones_like(block), block.copy()
    for pair in range(len(a)):
        kept, gone = block[a[pair]], block[b[pair]]
        if kept != gone and size[kept] + size[gone] <= BLOCK:
            member = gone
            for _ in range(size[gone]):
                block[member], member = kept, following[member]
            following[kept], following[gone] = following[gone], following[kept]
            size[kept] += size[gone]
    return block
