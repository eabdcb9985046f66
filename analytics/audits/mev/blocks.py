"""Realised market share: the blocks that relays delivered, what they paid, and what they earned."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.audits.audit import Audit, Finding, Frames, MissingInput, Params, TooFew
from analytics.audits.dependence.concentration import concentration
from analytics.audits.mev.winners import blocks_with, overall_and_by_operator, total_eth
from analytics.dependence.concentration import hhi
from analytics.findings import mev_metrics as metrics
from analytics.findings.concentration import SHARES

_PAID = total_eth(pl.col("value_wei"))


def _blocks(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    blocks = frames["blocks"]
    delivered = blocks.filter("is_delivered")
    yield Finding(metrics.BLOCKS, blocks.height)
    yield Finding(metrics.DELIVERED_BLOCKS, delivered.height, n=blocks.height)
    yield Finding(metrics.DELIVERED_SHARE, delivered.height / blocks.height, n=blocks.height)
    if (valued := delivered["value_wei"].count()) or delivered.is_empty():
        yield Finding(metrics.DELIVERED_ETH, delivered.select(_PAID).item(), n=valued)
    else:
        yield MissingInput("the delivered blocks have no values").finding(metrics.DELIVERED_ETH)
    yield Finding(metrics.BLOCKS_AFTER_FORK, blocks.filter("is_after_fork").height, n=blocks.height)


def _gaps(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    if not frames["blocks"]["is_on_chain"].any():
        raise MissingInput("there are no chain headers, only the relays' word")
    missed, unrelayed = frames["missed_slots"], frames["unrelayed_blocks"]
    yield Finding(metrics.MISSED_SLOTS, missed.height)
    yield Finding(metrics.MISSED_SLOTS, missed["builder_pubkey"].count(), "delivered")
    yield Finding(metrics.UNRELAYED_BLOCKS, unrelayed.height)
    for operator, count in sorted(unrelayed["operator"].value_counts().rows()):
        yield Finding(metrics.UNRELAYED_BLOCKS, count, subject=operator)


def _delivered(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    delivered = frames["blocks"].filter("is_delivered", pl.col("builder_pubkey").is_not_null())
    if delivered.is_empty():
        raise TooFew("no block is known to have been delivered by a relay")
    by_key = delivered.group_by(bidder="builder_pubkey").agg(amount=_PAID, count=pl.len())
    yield from concentration(
        frames, "delivered", by_key.with_columns(amount=pl.col("count").cast(pl.Float64))
    )
    yield from concentration(frames, "delivered_value", by_key)
    by_text = np.sort(delivered["extra_data"].unique_counts().to_numpy())  # undecodable ones count as one
    yield Finding(
        SHARES["delivered"].hhi, hhi(by_text, np.arange(len(by_text))), "extra_data", n=delivered.height
    )


def _profit(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    cure = "add blocks with a profit column, or set update.archive_rpc_url"
    blocks = blocks_with(frames, "builder_profit_wei", f"no builder's profit is known; {cure}")
    profit = pl.col("builder_profit_wei")
    yield from overall_and_by_operator(metrics.BUILDER_PROFIT_ETH, blocks, total_eth(profit))
    yield from overall_and_by_operator(
        metrics.BUILDER_SUBSIDY_ETH, blocks, total_eth(profit.filter(profit < 0).abs())
    )


BLOCKS = Audit("blocks", metrics.BLOCKS, {"blocks": ()}, _blocks)
GAPS = Audit("missed_and_unrelayed", metrics.MISSED_SLOTS, {"blocks": ()}, _gaps)
DELIVERED = Audit("delivered_concentration", SHARES["delivered"].hhi, {"blocks": ()}, _delivered)
PROFIT = Audit("builder_profit", metrics.BUILDER_PROFIT_ETH, {"blocks": ()}, _profit)
