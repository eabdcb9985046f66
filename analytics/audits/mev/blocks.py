"""Realised market share: the blocks that relays delivered, and what they paid."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.audits.audit import Audit, Finding, Frames, Params, TooFew
from analytics.audits.dependence.concentration import concentration
from analytics.dependence.concentration import hhi

_ETH = pl.col("value_wei").sum().cast(pl.Float64) / 1e18


def _blocks(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    blocks = frames["blocks"]
    delivered = blocks.filter("is_delivered")
    yield Finding("blocks", blocks.height)
    yield Finding("delivered_blocks", delivered.height, n=blocks.height)
    yield Finding("delivered_share", delivered.height / blocks.height, n=blocks.height)
    yield Finding("delivered_eth", delivered.select(_ETH).item(), n=delivered.height)


def _delivered(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    delivered = frames["blocks"].filter("is_delivered", pl.col("builder_pubkey").is_not_null())
    if delivered.is_empty():
        raise TooFew("no block is known to have been delivered by a relay")
    by_key = delivered.group_by(bidder="builder_pubkey").agg(amount=_ETH, count=pl.len())
    yield from concentration(
        frames, "delivered", by_key.with_columns(amount=pl.col("count").cast(pl.Float64))
    )
    yield from concentration(frames, "delivered_value", by_key)
    by_text = np.sort(delivered["extra_data"].unique_counts().to_numpy())  # undecodable ones count as one
    yield Finding("hhi_delivered", hhi(by_text, np.arange(len(by_text))), "extra_data", n=delivered.height)


BLOCKS = Audit("blocks", "blocks", {"blocks": ()}, _blocks)
DELIVERED = Audit("delivered_concentration", "hhi_delivered", {"blocks": ()}, _delivered)
