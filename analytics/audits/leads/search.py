"""The audit that runs the search, and says what it found and how much of the market it could see."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.audits.audit import Finding, Frames, MissingInput, Params, Rows
from analytics.audits.leads.dossiers import dossiers
from analytics.audits.leads.inputs import Subject, bid_alike
from analytics.findings import leads as words
from analytics.findings.traces import TRACES
from analytics.leads.hole import MIN_MARGINS
from analytics.leads.market import Market
from analytics.leads.scores import bidder_means, tender_scores, tightness
from analytics.leads.search import Lead, find_leads

MIN_SEARCHED_SHARE = 0.25
MIN_SEARCHED_TENDERS = 50
STRONG_LEAD_SCORE = 2  # Added to the score of a tender in a strong lead.

Reader = Callable[[Frames, bool], Subject]


class Searched(NamedTuple):
    subject: Subject
    leads: list[Lead]
    tender_scores: pl.DataFrame
    firm_scores: pl.DataFrame


def searched(frames: Frames, read: Reader, lowest_wins: bool) -> Searched:
    subject = read(frames, lowest_wins)
    market = subject.market
    leads = find_leads(market, bid_alike(subject, frames))
    if not np.any(market.priced > 1):
        return Searched(subject, leads, pl.DataFrame(), pl.DataFrame())
    is_in_lead = np.zeros(market.contests.height, bool)
    for lead in leads:
        is_in_lead[lead.first.contests] |= lead.first.is_strong
    items = subject.items.with_columns(score=tender_scores(market) + STRONG_LEAD_SCORE * is_in_lead)
    mean, tenders = bidder_means(market, tightness(market))
    bidders = pl.DataFrame({"total": mean * tenders, "tenders": tenders}).with_row_index("bidder")
    firms = (
        market.firms.join(bidders.filter(pl.col("tenders") > 0).cast({"bidder": pl.Int32}), on="bidder")
        .group_by("firm_id")
        .agg(pl.sum("tenders"), tight_bids=(pl.sum("total") / pl.sum("tenders")).round(12))
    )
    return Searched(subject, leads, items, firms.join(subject.firms, on="firm_id").sort("firm"))


def search(read: Reader, frames: Frames, params: Params, rng: Generator) -> Iterator[Finding | Rows]:
    subject, leads, items, firms = frames.shared(searched, read, params["lowest_wins"])
    yield from _verdict(subject.market, leads)
    yield from _traces(subject.market, leads)
    yield from dossiers(subject, leads)
    if items.height:
        yield Rows("audits.tender_scores", items.select("tender", "item", "score"))
        yield Rows("audits.firm_scores", firms.select("firm", "tight_bids", "tenders"))


def _verdict(market: Market, leads: list[Lead]) -> Iterator[Finding]:
    """A market is said to hold nothing only if enough of it was searched."""
    is_sealed = market.exclusions.is_null().to_numpy()
    count, total = market.tenders_in(np.flatnonzero(is_sealed)), int(market.tender[-1]) + 1
    obstacle = _obstacle(market)
    if 0 < count < MIN_MARGINS:
        count, obstacle = 0, f"fewer than {MIN_MARGINS} tenders have sealed bids to compare"
    yield Finding(words.SEARCHED_SHARE, count / total, n=total)
    firms_share = None
    if firms := market.firms["firm_id"].n_unique():
        _, tenders = bidder_means(market, np.where(is_sealed, 0.0, np.nan))
        tested = market.firms.filter(pl.Series(tenders >= MIN_MARGINS).gather(market.firms["bidder"]))
        firms_share = tested["firm_id"].n_unique() / firms
        yield Finding(words.SEARCHED_SHARE, firms_share, "firms", n=firms)

    strong = sum(lead.first.is_strong for lead in leads)
    yield Finding(words.LEADS, strong)
    yield Finding(words.LEADS, len(leads) - strong, "worth_a_look")
    is_searched = count >= max(MIN_SEARCHED_TENDERS, MIN_SEARCHED_SHARE * total)
    verdict = "nothing_found" if is_searched else "could_not_check"
    if leads:
        verdict = "look_here" if strong else "weak_signs"
    reason = words.verdict_reason(
        strong, len(leads) - strong, count / total, firms_share, obstacle if count < total else None
    )
    if count and not is_searched and not strong:
        reason = f"Only {count:,} tenders could be searched, which is too few to go by. {reason}"
    yield Finding(words.VERDICT, 1, subject=verdict, reason=reason)


def _traces(market: Market, leads: list[Lead]) -> Iterator[Finding]:
    """How many leads show each trace, or why it could not run."""
    prices = None if np.any(market.priced > 1) else "no tender has two priced bids"
    sealed = None if market.is_sealed.any() else _obstacle(market)
    firms = None if market.firms.height else "the bids name no firms"
    dates = None if len(market.day) else "the tenders have no dates"
    obstacles = {
        "cover_bids": sealed or firms,
        "isolated_winners": sealed,
        "close_contests": sealed or firms or dates,
        "identical_bids": prices or firms,
        "break": prices or dates,
        "tight_bids": prices or firms,
        "split_market": firms,
        "closed_circle": firms,
        "bid_alike": prices or firms,
    }
    for trace in TRACES:
        if obstacle := obstacles[trace]:
            yield MissingInput(obstacle).finding(words.TRACE_LEADS, subject=trace)
        else:
            showing = sum(any(evidence.trace == trace for evidence in lead.evidence) for lead in leads)
            yield Finding(words.TRACE_LEADS, showing, subject=trace)


def _obstacle(market: Market) -> str | None:
    """Why contests were left out of the traces that can be strong, the commonest reason first."""
    counts = market.exclusions.drop_nulls().cast(pl.String).rename("why").value_counts()
    return ", or ".join(counts.sort("count", "why", descending=True)["why"]) or None
