"""How much contact with anchors a candidate should expect from the cells that it bids in."""

from dataclasses import dataclass

import numpy as np

from analytics.arrays import Floats, Ints
from analytics.ranking.metrics import ratio
from analytics.screening.market import Participation


@dataclass(frozen=True)
class CellContact:
    """One row per candidate i and cell g that it bid in. Each method gives a figure per firm."""

    firms: int
    firm: Ints
    entered: Ints  # n_ig
    met: Ints  # d_ig
    all_entered: Ints  # N_g, over candidates
    all_met: Ints  # D_g
    items: Ints  # the cell's items
    held_items: Ints  # those that hold an anchor

    def plug_in(self) -> Floats:
        """sum_g n_ig D_g / N_g. The rate includes the firm's own contacts, so it sees the label."""
        return self._expected(self.all_met / self.all_entered)

    def leave_one_out(self) -> Floats:
        """sum_g n_ig (D_g - d_ig) / (N_g - n_ig). Rivals in the firm's own items still give it away."""
        return self._expected(ratio(self.all_met - self.met, self.all_entered - self.entered))

    def other_items(self) -> Floats:
        """sum_g n_ig q_ig, with q the share of the items that i did not enter that hold an anchor.

        Nothing about the firm's own items enters, so this is blind to its label.
        """
        return self._expected(ratio(self.held_items - self.met, self.items - self.entered))

    def chance_of_contact(self) -> Floats:
        """1 - prod_g (1 - D_g / N_g)^n_ig: the chance of any contact, were entries independent."""
        missed = np.ones(self.firms)
        np.multiply.at(missed, self.firm, (1 - self.all_met / self.all_entered) ** self.entered)
        return 1 - missed

    def _expected(self, rate: Floats) -> Floats:
        # Rounded, so that sums which are equal on paper tie.
        return np.bincount(self.firm, self.entered * np.nan_to_num(rate), self.firms).astype(float).round(9)


def cell_contact(market: Participation, grain: str) -> CellContact:
    entries, cells = market.candidate_entries, market.cells[grain]
    key = cells[entries.item].astype(np.int64) * entries.firms + entries.firm
    pairs, pair, entered = np.unique(key, return_inverse=True, return_counts=True)
    cell, firm = np.divmod(pairs, entries.firms)
    met = np.bincount(pair, market.holds_anchor[entries.item])
    return CellContact(
        entries.firms,
        firm,
        entered,
        met,
        all_entered=np.bincount(cell, entered)[cell],
        all_met=np.bincount(cell, met)[cell],
        items=np.bincount(cells)[cell],
        held_items=np.bincount(cells, market.holds_anchor)[cell],
    )
