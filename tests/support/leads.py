"""Searching a flat table of bids for leads, with no pipeline."""

import polars as pl

from analytics.calibration.markets import MARKETS
from analytics.leads.arrange import market_of
from analytics.leads.search import find_leads


class Searched:
    """The table's columns are named like the roles of `add tenders`, with an optional `operator`."""

    def __init__(self, table, *, lowest_wins=True):
        item = pl.struct(name for name in ("tender", "item") if name in table)
        numbers = {"item_id": item.rank("dense"), "firm_id": pl.col("firm").rank("dense")}
        if "operator" in table:
            numbers["operator"] = pl.col("operator").rank("dense")
        self.table = table.with_columns(pl.col("won").cast(pl.Boolean), **numbers)
        self.market = market_of(self.table, self.table.unique("item_id"), lowest_wins=lowest_wins)
        self.leads = find_leads(self.market)
        self.strong = [lead for lead in self.leads if lead.first.is_strong]

    def firms(self, bidders):
        ids = self.market.firms.filter(pl.col("bidder").is_in(bidders.tolist()))
        return set(self.table.join(ids, on="firm_id")["firm"])

    def named(self):
        return {firm for lead in self.strong for firm in self.firms(lead.bidders)}

    def evidence(self, trace):
        return [each for lead in self.leads for each in lead.evidence if each.trace == trace]


def searched(name, seed=0, rounds=None):
    """A draw of one of the library's markets of tenders, and its search."""
    sample = MARKETS[name].sample(seed, rounds)
    table = sample.bids
    if "labels" in sample.tables:
        table = table.with_columns(operator=pl.col("firm").replace(*sample.tables["labels"].get_columns()))
    return sample, Searched(table)
