"""Groups from a sparse list of links."""

from collections import Counter, defaultdict

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from analytics.arrays import Floats, Ints


def components(a: Ints, b: Ints, members: int) -> Ints:
    """Each member's group, where any chain of links joins two members."""
    return connected_components(
        coo_array((np.ones(len(a)), (a, b)), shape=(members, members)), directed=False
    )[1]


def linkage(a: Ints, b: Ints, strength: Floats, members: int, *, complete: bool) -> Ints:
    """Each member's group, named by its lowest member.

    Links are taken strongest first, ties by member, so their order does not matter. Two groups merge
    once all pairs between them are linked (complete linkage), or else more than half of them.
    """
    order = np.lexsort((b, a, -strength))
    group = list(range(members))
    inside = {member: [member] for member in np.union1d(a, b).tolist()}
    links: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for first, second in zip(a[order].tolist(), b[order].tolist(), strict=True):
        kept, merged = sorted((group[first], group[second]))
        if kept == merged:
            continue
        links[merged][kept] = links[kept][merged] = found = links[kept][merged] + 1
        possible = len(inside[kept]) * len(inside[merged])
        if found < (possible if complete else possible // 2 + 1):
            continue
        for member in inside[merged]:
            group[member] = kept
        inside[kept] += inside.pop(merged)
        for other, count in links.pop(merged).items():
            del links[other][merged]
            if other != kept:
                links[other][kept] = links[kept][other] = links[kept][other] + count
    return np.array(group, np.int32)
