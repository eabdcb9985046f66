"""What the seller loses to the agents' coupling."""

import numpy as np
from numpy.random import Generator

from analytics.arrays import Floats
from analytics.draws import in_chunks


def permutation_rent(bids: Floats, residuals: Floats, *, draws: int, rng: Generator) -> float:
    """The share by which the mean highest bid falls short of what uncoupled agents would pay.

    Both arrays are rounds x agents. Each agent's residuals are permuted over its own rounds, so the scale
    moves with the auditor that made them. It is NaN unless the seller's revenue is positive.
    """
    is_present = np.isfinite(residuals)
    is_held = is_present.any(axis=1)
    bids, residuals, is_present = bids[is_held], residuals[is_held], is_present[is_held]

    def uncoupled_revenue(count: int, rng: Generator) -> Floats:
        highest = np.full((count, len(bids)), -np.inf)
        for bid, left, rounds in zip(bids.T, residuals.T, is_present.T, strict=True):
            shuffled = rng.permuted(np.broadcast_to(left[rounds], (count, rounds.sum())), axis=1)
            highest[:, rounds] = np.maximum(highest[:, rounds], (bid - left)[rounds] + shuffled)
        return highest.mean(axis=1)

    observed = np.where(is_present, bids, -np.inf).max(axis=1).mean()
    uncoupled = in_chunks(uncoupled_revenue, draws, rng).mean()
    return float(1 - observed / uncoupled) if uncoupled > 0 else np.nan
