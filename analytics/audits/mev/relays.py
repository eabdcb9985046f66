"""Through whom blocks reached their proposers."""

from collections.abc import Iterator

import polars as pl
from numpy.random import Generator

from analytics.audits.audit import Audit, Finding, Frames, MissingInput, Params
from analytics.findings.mev_metrics import RELAY_DEPENDENCE, RELAY_HHI, RELAY_SHARE, SOLE_RELAY_SHARE


def _relays(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    if frames["relay_shares"].is_empty():
        raise MissingInput("no delivered block names its relay; add such files with --set relay=NAME")
    relays = frames["relay_shares"].group_by("relay").agg(pl.col("blocks", "sole_blocks").sum()).sort("relay")
    deliveries = int(relays["blocks"].sum())
    relayed = frames["blocks"].filter(pl.col("relays").list.len() > 0).height
    yield Finding(RELAY_HHI, int((relays["blocks"] ** 2).sum()) / deliveries**2, n=relays.height)
    yield Finding(SOLE_RELAY_SHARE, int(relays["sole_blocks"].sum()) / relayed, n=relayed)
    for relay, blocks, sole_blocks in relays.rows():
        yield Finding(RELAY_SHARE, blocks / deliveries, subject=relay, n=blocks)
        yield Finding(SOLE_RELAY_SHARE, sole_blocks / relayed, subject=relay, n=relayed)
    yield from _dependence(frames["operator_relays"])


def _dependence(uses: pl.DataFrame) -> Iterator[Finding]:
    """For each operator, the relay without which it would have lost most blocks."""
    totals = uses.unique(["day", "operator"]).group_by("operator").agg(pl.col("operator_blocks").sum())
    closest = (
        uses.group_by("operator", "relay")
        .agg(pl.col("sole_blocks").sum())
        .sort("operator", "sole_blocks", "relay", descending=[False, True, False])
        .unique("operator", keep="first", maintain_order=True)
    )
    for operator, relay, sole_blocks, total in closest.join(
        totals, on="operator", maintain_order="left"
    ).rows():
        yield Finding(RELAY_DEPENDENCE, sole_blocks / total, subject=f"{operator} via {relay}", n=total)


RELAYS = Audit("relays", RELAY_HHI, {"blocks": ()}, _relays)
