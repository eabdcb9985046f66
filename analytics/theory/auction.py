"""The first-price auction of the simulations, drawn once so that couplings differ by nothing else."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from analytics.arrays import Floats
from analytics.dependence.copula import coupled_normals


class Draws(NamedTuple):
    """Values and own noise are rounds x bidders, with the coalition's members first."""

    values: Floats
    shared: Floats
    own: Floats

    def noise(self, members: int, coupling: float) -> Floats:
        coupled = coupled_normals(self.shared, self.own[:, :members], coupling)
        return np.hstack([coupled, self.own[:, members:]])


class Auction(NamedTuple):
    """M bidders in all bid `v (M - 1) / M + sigma * eps`. Values are Beta(shape, shape): 1 is uniform."""

    members: int
    outsiders: int
    sigma: float
    value_shape: float = 1.0

    @property
    def bidders(self) -> int:
        return self.members + self.outsiders

    def draw(self, rounds: int, rng: Generator) -> Draws:
        size, shape = (rounds, self.bidders), self.value_shape
        values = rng.random(size) if shape == 1 else rng.beta(shape, shape, size)
        return Draws(values, rng.standard_normal(rounds), rng.standard_normal(size))

    def bids(self, draws: Draws, coupling: float) -> Floats:
        return draws.values * (1 - 1 / self.bidders) + self.sigma * draws.noise(self.members, coupling)
