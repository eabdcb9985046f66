"""The Herfindahl-Hirschman index under different ways of counting bidders as one."""

import numpy as np
from numpy.random import Generator

from analytics.arrays import Floats, Ints
from analytics.dependence.linkage import components


def hhi(amount: Floats | Ints, group: Ints) -> float:
    """The sum of the groups' squared shares, from 0 to 1. Its inverse is the effective number of groups."""
    return float(np.sum(np.sort(np.bincount(group, amount) / amount.sum()) ** 2))


def joined(first: Ints, second: Ints) -> Ints:
    """The grouping in which two members are together if either grouping, or a chain of both, says so."""
    offset = first.max() + 1
    return components(first, offset + second, offset + second.max() + 1)[first]


def hhi_of_random_groups(amount: Floats, group: Ints, eligible: Ints, draws: int, rng: Generator) -> Floats:
    """The HHI when the `eligible` members are dealt at random into groups of the same sizes."""
    dealt, values = group.copy(), np.empty(draws)
    for draw in range(draws):
        dealt[eligible] = rng.permutation(group[eligible])
        values[draw] = hhi(amount, dealt)
    return values
