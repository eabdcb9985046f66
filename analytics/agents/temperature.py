"""Whether coupling changes with the sampling temperature."""

import numpy as np
from numpy.random import Generator

from analytics.agents.coupling import Estimate, mean_over_developers
from analytics.arrays import Floats
from analytics.draws import add_one_p, in_chunks


def temperature_trend(coupling: Floats, temperatures: Floats, *, draws: int, rng: Generator) -> Estimate:
    """The mean within-developer slope of `coupling` (developers x temperatures) on temperature.

    The two-sided p-value permutes the temperature labels within each developer, developers independently.
    """
    centred = temperatures - temperatures.mean()
    weights = centred / (centred @ centred)

    def permuted_slopes(count: int, rng: Generator) -> Floats:
        shuffled = rng.permuted(np.broadcast_to(coupling, (count, *coupling.shape)), axis=2)
        return np.abs((shuffled @ weights).mean(axis=1))

    slope = mean_over_developers(coupling @ weights)
    return slope._replace(p_value=add_one_p(in_chunks(permuted_slopes, draws, rng), abs(slope.value)))
