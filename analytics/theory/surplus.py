"""Proposition 2 and Appendix B: who gains what the seller loses to a coupling."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from analytics.arrays import Floats
from analytics.dependence.copula import couple
from analytics.draws import in_chunks
from analytics.theory.auction import Auction


class Surplus(NamedTuple):
    """Means per round."""

    surplus: float
    revenue: float
    win_rate: float


class Paired(NamedTuple):
    """The same draws without and with the coupling."""

    competitive: Surplus
    coupled: Surplus


def coalition_surplus(auction: Auction, coupling: float, *, draws: int, rng: Generator) -> Paired:
    """The coalition's surplus, the seller's revenue and the coalition's chance to win."""

    def play(count: int, rng: Generator) -> list[Floats]:
        drawn = auction.draw(count, rng)
        return [_totals(drawn.values, auction.bids(drawn, rho), auction.members) for rho in (0, coupling)]

    return _paired(play, draws, rng)


def against_fixed_bid(outside_bid: float, coupling: float, *, draws: int, rng: Generator) -> Paired:
    """The counter-example: two members of value 1 bid U(0, 1) against an outsider who never varies."""

    def play(count: int, rng: Generator) -> list[Floats]:
        shared, own = rng.standard_normal(count), rng.standard_normal((count, 2))
        inside = [couple(shared, own, rho, lambda level: level) for rho in (0, coupling)]
        bids = [np.column_stack([pair, np.full(count, outside_bid)]) for pair in inside]
        return [_totals(np.ones((count, 3)), each, members=2) for each in bids]

    return _paired(play, draws, rng)


def _totals(values: Floats, bids: Floats, members: int) -> Floats:
    winner = bids.argmax(axis=1)
    value, price = (each[np.arange(len(bids)), winner] for each in (values, bids))
    is_won = winner < members
    return np.array([(value - price)[is_won].sum(), price.sum(), is_won.sum()])


def _paired(play: Callable[[int, Generator], list[Floats]], draws: int, rng: Generator) -> Paired:
    means = in_chunks(lambda count, rng: np.array([play(count, rng)]), draws, rng).sum(axis=0) / draws
    return Paired(*(Surplus(*row) for row in means.tolist()))
