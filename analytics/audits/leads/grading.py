"""Where convictions exist, the screen audit grades the search, which has not seen them."""

from collections.abc import Iterator

import polars as pl
from numpy.random import Generator

from analytics.audits.audit import Finding, Frames, MissingInput, Params
from analytics.audits.leads.inputs import from_tenders
from analytics.audits.leads.search import searched
from analytics.audits.procurement.verdicts import grade
from analytics.findings.leads import LEADS_SCREEN, TENDER_SCREEN, TIGHT_SCREEN


def grade_leads(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    """A firm scores by the rank of the first lead that names it, and 0 if none does."""
    if frames["anchors"].is_empty() and not frames["items"]["collusive"].any():
        raise MissingInput("there are no anchors, and no tender is marked collusive")
    subject, leads, items, firms = frames.shared(searched, from_tenders, params["lowest_wins"])
    score = {
        int(bidder): 1 / rank for rank, lead in reversed(list(enumerate(leads, 1))) for bidder in lead.bidders
    }
    if score:
        named = pl.col("bidder").replace_strict(score, default=0).max()
        yield from grade(frames, LEADS_SCREEN, subject.market.firms.group_by("firm_id").agg(score=named))
    if firms.height:
        yield from grade(frames, TIGHT_SCREEN, firms.select("firm_id", score="tight_bids"))
    if items.height:
        yield from grade(frames, TENDER_SCREEN, items.select("item_id", "score"))
