"""How auctions were won: when the winning bid came, by what margin, and who had lowered a bid."""

from collections.abc import Iterator

import polars as pl
from numpy.random import Generator

from analytics.audits.audit import Audit, Finding, Frames, MissingInput, Params
from analytics.audits.mev.winners import blocks_with, overall_and_by_operator
from analytics.findings.mev_metrics import (
    CANCELLATION_SHARE,
    PASSED_OVER_SHARE,
    WINNING_BID_MS,
    WINNING_MARGIN,
)


def _timing(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    timed = blocks_with(
        frames, "bid_offset_ms", "neither bids nor block files say when a winning bid arrived"
    )
    return overall_and_by_operator(WINNING_BID_MS, timed, pl.col("bid_offset_ms").median())


def _margins(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    contested, margin = _auctions_with(frames, "margin_share"), pl.col("margin_share")
    yield from overall_and_by_operator(WINNING_MARGIN, contested, margin.median())
    yield Finding(
        PASSED_OVER_SHARE, contested.filter(margin < 0).height / contested.height, n=contested.height
    )


def _cancellations(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    auctions = _auctions_with(frames, "cancellations")
    cancelled = auctions.filter(pl.col("cancellations") > 0)
    yield Finding(CANCELLATION_SHARE, cancelled.height / auctions.height, n=auctions.height)
    operators = cancelled["cancelling_operators"].explode().drop_nulls()
    for operator, count in sorted(operators.value_counts().rows()):
        yield Finding(CANCELLATION_SHARE, count / auctions.height, subject=operator, n=auctions.height)


def _auctions_with(frames: Frames, column: str) -> pl.DataFrame:
    auctions = frames["auctions"].drop_nulls(column)
    if auctions.is_empty():
        raise MissingInput("no rival's bid is known to have stood when a winning bid arrived")
    return auctions


TIMING = Audit("winning_time", WINNING_BID_MS, {"blocks": ()}, _timing)
MARGINS = Audit("winning_margin", WINNING_MARGIN, {"auctions": ()}, _margins)
CANCELLATIONS = Audit("cancellations", CANCELLATION_SHARE, {"auctions": ()}, _cancellations)
