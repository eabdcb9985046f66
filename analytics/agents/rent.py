"""What the seller loses to the agents' coupling."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from analytics.arrays import Floats
from analytics.draws import in_chunks


class Rent(NamedTuple):
    """Shares of the revenue from uncoupled agents, or NaN unless that is positive."""

    paired: float
    unpaired: float


def permutation_rent(bids: Floats, residuals: Floats, *, draws: int, rng: Generator) -> Rent:
    """How far the mean highest bid lies below that of agents whose residuals are each permuted over rounds.

    Both arrays are rounds x agents. `unpaired` is the paper's, and starts from the bids as they were.
    Permuting also parts each residual from its own fitted value, which shows as rent without any coupling.
    So `paired` starts from residuals permuted by whole rounds, which keeps the coupling and nothing else.
    """
    fitted = bids - residuals

    def revenue(left: Floats) -> float:
        highest = np.fmax.reduce(fitted + left, axis=1)
        held = highest[np.isfinite(highest)]
        return held.mean() if len(held) else np.nan

    def revenues(count: int, rng: Generator) -> Floats:
        shuffles = ((rng.permutation(residuals), rng.permuted(residuals, axis=0)) for _ in range(count))
        return np.array([(revenue(together), revenue(apart)) for together, apart in shuffles])

    coupled, uncoupled = in_chunks(revenues, draws, rng).mean(axis=0)
    if not uncoupled > 0:
        return Rent(np.nan, np.nan)
    return Rent(1 - coupled / uncoupled, 1 - revenue(residuals) / uncoupled)
