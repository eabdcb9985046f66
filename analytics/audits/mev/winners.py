"""Figures for the whole market and for each operator in it."""

from collections.abc import Iterator

import polars as pl

from analytics.audits.audit import Finding, Frames, MissingInput
from analytics.audits.dependence.operators import operators_of
from analytics.findings.metric import Metric


def blocks_with(frames: Frames, column: str, otherwise: str) -> pl.DataFrame:
    """The delivered blocks that have a value in `column`, each with its `operator`."""
    blocks = frames["blocks"].drop_nulls(["builder_pubkey", column])
    if blocks.is_empty():
        raise MissingInput(otherwise)
    return blocks.select(column, operators_of(frames, blocks["builder_pubkey"])["operator"])


def overall_and_by_operator(metric: Metric, rows: pl.DataFrame, statistic: pl.Expr) -> Iterator[Finding]:
    yield Finding(metric, rows.select(statistic).item(), n=rows.height)
    for operator, value, count in (
        rows.group_by("operator").agg(value=statistic, n=pl.len()).sort("operator").rows()
    ):
        yield Finding(metric, value, subject=operator, n=count)


def total_eth(wei: pl.Expr) -> pl.Expr:
    """Summed exactly, and only then rounded."""
    return wei.sum().cast(pl.Float64) / 1e18
