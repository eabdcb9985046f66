"""Three real cartels, searched with their convictions withheld."""

from datetime import date

import polars as pl

from analytics.leads.scores import bidder_means, tightness
from analytics.ranking.bins import quantile_bins
from analytics.ranking.strata import within_stratum_auc
from tests.support.leads import Searched


def read(real_data, name):
    rows = pl.read_csv(real_data / "procurement" / f"{name}.csv", infer_schema_length=None)
    day = (
        pl.from_epoch(pl.when(pl.col("Date") > 0).then("Date")).dt.date()
        if "Date" in rows
        else pl.lit(None, pl.Date)
    )
    roles = {"tender": "Tender", "firm": "Competitors", "won": "Winner", "price": "Bid_value"}
    search = Searched(rows.select(**roles, date=day, reference_price="Pre-Tender Estimate (PTE)"))
    return search, set(rows.filter(Collusive_competitor_original=1)["Competitors"])


def test_japan_has_a_strong_lead_up_to_the_inspection_and_none_after(real_data):
    search, _ = read(real_data, "japan")
    [lead], [shift] = search.strong, search.evidence("break")
    assert (
        search.market.contests["date"][lead.first.contests].max()
        == shift.facts["last_day"]
        == date(2005, 6, 6)
    )


def test_tight_bids_rank_the_firms_convicted_in_petrobras_among_equally_busy_ones(real_data):
    search, convicted = read(real_data, "petrobras")
    mean, tenders = bidder_means(search.market, tightness(search.market))
    firms = search.market.firms.join(search.table.unique("firm_id"), on="firm_id").sort("bidder")["firm"]
    assert within_stratum_auc(mean, firms.is_in(convicted).to_numpy(), quantile_bins(tenders, 10)) >= 0.9


def test_turin_gets_no_claim_that_needs_the_lowest_bid_to_win(real_data):
    search, _ = read(real_data, "turin")
    assert not search.market.is_sealed.any()
    assert search.leads
    assert not search.strong
