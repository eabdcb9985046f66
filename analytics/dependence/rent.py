"""What a coalition would cost the auctioneer by coupling its residuals, each member's own law kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from analytics.arrays import Floats, Ints
from analytics.dependence.copula import couple, empirical_quantile
from analytics.dependence.panel import Panel

_DRAWS_PER_ROUND = 20
_MAX_DRAWS = 100_000


class Rent(NamedTuple):
    """Per coupling, a share of the winning bids without coupling; and the rounds in which members meet."""

    shares: list[float]
    rounds: int


@dataclass(frozen=True)
class Auctions:
    """A panel and its rules. Values times `sign` are "signed": of those, the highest always wins."""

    panel: Panel
    residuals: Floats
    is_log: bool
    lowest_wins: bool

    @property
    def sign(self) -> int:
        return -1 if self.lowest_wins else 1

    def worth(self, signed: Floats) -> Floats:
        """A winning bid's worth to the auctioneer: its price, negative where the auctioneer pays."""
        return self.sign * np.exp(self.sign * signed) if self.is_log else signed

    def rent(self, members: Sequence[Ints], couplings: list[float], rng: Generator) -> Rent:
        """The auctioneer's expected loss against no coupling, on paired draws, so that 0 gives exactly 0.

        A member is the bidders of one operator, and bids their best. Outsiders keep their actual bids.
        """
        panel, signed = self.panel, self.sign * self.panel.value
        best_cells = [self._best_cells(bidders, signed) for bidders in members]
        contested = np.flatnonzero(np.bincount(panel.round[np.concatenate(best_cells)]) >= 2)
        if not len(contested):
            return Rent([np.nan] * len(couplings), 0)
        uncontested = self.worth(
            np.delete(np.maximum.reduceat(signed, panel.walk.starts[:-1]), contested)
        ).sum()

        best_cells = [cells for cells in best_cells if len(cells)]
        draws = min(_MAX_DRAWS, _DRAWS_PER_ROUND * len(contested))
        rounds = contested[np.arange(draws) * len(contested) // draws]
        explained = np.full((draws, len(best_cells)), -np.inf)
        for member, cells in enumerate(best_cells):
            at = cells[np.minimum(np.searchsorted(panel.round[cells], rounds), len(cells) - 1)]
            bids = panel.round[at] == rounds
            explained[bids, member] = signed[at[bids]] - self.sign * self.residuals[at[bids]]

        for bidder in np.concatenate(members):
            signed[self._cells(bidder)] = -np.inf
        outside = np.maximum.reduceat(signed, panel.walk.starts[:-1])[rounds]
        quantile = empirical_quantile(*(self.sign * self.residuals[cells] for cells in best_cells))
        shared, own = rng.standard_normal(draws), rng.standard_normal(explained.shape)

        def total_worth(coupling: float) -> float:
            inside = (explained + couple(shared, own, coupling, quantile)).max(axis=1)
            return float(uncontested + len(contested) * self.worth(np.maximum(inside, outside)).mean())

        apart = total_worth(0.0)
        turnover = self.sign * apart if self.sign * apart > 0 else np.nan
        return Rent([(apart - total_worth(coupling)) / turnover for coupling in couplings], len(contested))

    def _cells(self, bidder: int) -> Ints:
        walk = self.panel.walk
        return walk.own_cells[walk.own_starts[bidder] : walk.own_starts[bidder + 1]]

    def _best_cells(self, bidders: Ints, signed: Floats) -> Ints:
        """The best of these bidders' cells in each round that they bid in, in time order."""
        best = np.full(len(self.panel.round_sizes), -1)
        for bidder in bidders:
            cells = self._cells(bidder)
            so_far = best[self.panel.round[cells]]
            better = cells[(so_far < 0) | (signed[cells] > signed[so_far])]
            best[self.panel.round[better]] = better
        return best[best >= 0]
