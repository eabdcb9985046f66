"""What a claim is: something that the default output may say of a market, and whom it then names."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import polars as pl

from analytics.calibration.market import MarketRecipe, Truth
from analytics.findings.results import Results

TENDERS = ("honest_costs", "honest_rules", "honest_trends", "cartels", "schemes")
"""The families of priced tenders with no convictions."""


class Output(Protocol):
    """What a user would find in the warehouse after `add` and `run`."""

    @property
    def results(self) -> Results: ...

    def table(self, name: str) -> pl.DataFrame:
        """A table that the audits write or read, such as "audits.pairs"."""


class Said(NamedTuple):
    is_made: bool
    named: Collection[str] = ()
    """The bidders that the claim points at, by the ids in the market's table."""


@dataclass(frozen=True)
class Claim:
    name: str
    about: str
    true_where: Truth
    """The claim is right in a market that has any of these truths, and a false alarm in any other."""
    families: tuple[str, ...]
    """The families of markets that it is tried on."""
    steps: tuple[str, ...]
    """The audit steps whose output it reads. Those of the market's domain run, with all that they need."""
    read: Callable[[Output], Said]

    def is_true_of(self, market: MarketRecipe) -> bool:
        return bool(self.true_where & market.truth)

    def may_name_the_honest(self, market: MarketRecipe) -> bool:
        """A claim of mere resemblance is right about honest firms that do resemble each other."""
        return Truth.UNRECORDED_CAUSE in self.true_where & market.truth
