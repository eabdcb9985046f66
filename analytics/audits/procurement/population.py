"""Who is in the market, who is a candidate, and where each screen ranks them."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.audits.audit import Audit, CannotRun, Finding, Frames, Params, Rows
from analytics.audits.procurement.inputs import anchor_entries, anchored_market, market_of, screens_of
from analytics.findings import screen_metrics as metrics
from analytics.findings.screens import BUILT_IN
from analytics.ranking.metrics import Ranking
from analytics.screening.market import Participation


def _population(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding | Rows]:
    market = market_of(frames)
    yield Finding(metrics.FIRMS, len(market.wins))
    yield Finding(metrics.ALWAYS_LOSERS, int(market.is_always_loser.sum()))
    yield Finding(metrics.ALWAYS_LOSERS, int((market.wins == 0).sum()), metrics.WITH_UNAWARDED)
    yield Finding(metrics.UNAWARDED_ITEMS, int(((market.bidders > 0) & ~market.is_awarded).sum()))
    yield Finding(metrics.ANCHORS, int(market.is_anchor.sum()))
    outside = market.tenders_count[market.is_anchor].sum() - market.anchors_in.sum()
    yield Finding(metrics.ENTRIES_OUTSIDE_CONDUCT, int(outside))
    yield Finding(metrics.CANDIDATES, int(market.is_candidate.sum()))
    for metric, counted in (
        (metrics.COBIDDERS, market.is_cobidder),
        (metrics.EXPOSED_FIRMS, market.exposure > 0),
    ):
        try:
            yield Finding(metric, int(counted.sum()), n=int(anchored_market(frames).is_candidate.sum()))
        except CannotRun as refusal:
            yield refusal.finding(metric)
    for screen in screens_of(frames):
        yield Finding(metrics.SCORED_CANDIDATES, len(screen.firms), subject=screen.name)

    firms = _firms(frames["firms"], market)
    ranks = _ranks(frames).join(firms.select("firm_id", "firm", "is_cobidder"), on="firm_id")
    built_in = ranks.filter(screen=BUILT_IN).select("firm_id", "rank")
    yield Rows("audits.firms", firms.join(built_in, on="firm_id", how="left").sort("firm_id").drop("firm_id"))
    yield Rows("audits.anchor_entries", frames.shared(anchor_entries))
    yield Rows("audits.screen_ranks", ranks.sort("screen", "rank", "firm_id").drop("firm_id"))


def _firms(firms: pl.DataFrame, market: Participation) -> pl.DataFrame:
    """Contact is unknown, not absent, in a market without anchors."""
    contact = {
        "is_cobidder": market.is_cobidder,
        "exposure": market.entries.per_firm(market.is_open),
        "shared_items": market.entries.per_firm(market.holds_anchor),
    }
    is_known = pl.col("is_anchor").any() & ~pl.col("is_anchor")
    return firms.select(
        "firm_id",
        "firm",
        "firm_name",
        "tenders_count",
        "wins",
        "is_anchor",
        "is_frequent_loser",
        pl.Series("is_candidate", market.is_candidate),
        *(pl.when(is_known).then(pl.Series(values)).alias(name) for name, values in contact.items()),
    )


def _ranks(frames: Frames) -> pl.DataFrame:
    parts = []
    for screen in screens_of(frames):
        ranking = Ranking(screen.score)
        best_place = (ranking.through - ranking.sizes + 1)[ranking.group]
        columns = {"firm_id": screen.firms.astype(np.int32), "score": screen.score, "rank": best_place}
        parts.append(pl.DataFrame(columns).select(pl.lit(screen.name).alias("screen"), pl.all()))
    return pl.concat(parts)


POPULATION = Audit("population", metrics.FIRMS, {}, _population)
