"""How well a pair score tells one operator's keys from rivals', with the checks against fooling oneself."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from analytics.arrays import Bools, Floats, Ints
from analytics.ranking.metrics import Ranking, tied_auc


@dataclass(frozen=True)
class Detector:
    """Pairs of bidders a and b, each with a score, and every bidder's operator."""

    a: Ints
    b: Ints
    score: Floats
    operator: Ints

    @cached_property
    def is_same(self) -> Bools:
        return self.operator[self.a] == self.operator[self.b]

    @cached_property
    def _tie_group(self) -> Ints:
        return Ranking(self.score).group

    @property
    def auc(self) -> float:
        return self._auc(self.is_same, ~self.is_same)

    @property
    def multi_key_operators(self) -> Ints:
        return np.unique(self.operator[self.a[self.is_same]])

    def bootstrap(self, draws: int, rng: Generator) -> Floats:
        """AUCs over operators drawn with replacement. A draw that lacks either class is NaN."""
        present = np.unique(self.operator[np.union1d(self.a, self.b)])
        return np.array([self._weighted(rng.choice(present, len(present))) for _ in range(draws)])

    def leave_one_out(self) -> Floats:
        """The AUC without each of the `multi_key_operators` in turn."""
        everyone = np.unique(self.operator)
        return np.array([self._weighted(everyone[everyone != out]) for out in self.multi_key_operators])

    def permuted(self, draws: int, rng: Generator) -> Floats:
        """AUCs with the operators dealt out to the same bidders at random, their sizes kept."""
        bidders, operator, aucs = np.union1d(self.a, self.b), self.operator.copy(), np.empty(draws)
        for draw in range(draws):
            operator[bidders] = rng.permutation(operator[bidders])
            is_same = operator[self.a] == operator[self.b]
            aucs[draw] = self._auc(is_same, ~is_same)
        return aucs

    def _weighted(self, drawn: Ints) -> float:
        copies = np.bincount(drawn, minlength=self.operator.max() + 1)[self.operator]
        return self._auc(self.is_same * copies[self.a], ~self.is_same * copies[self.a] * copies[self.b])

    def _auc(self, positive: Bools | Ints, negative: Bools | Ints) -> float:
        return float(tied_auc(np.bincount(self._tie_group, positive), np.bincount(self._tie_group, negative)))
