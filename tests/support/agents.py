"""A table of agents' bids as the frames that the language-model audits read, without the pipeline."""

import polars as pl

from analytics.audits.audit import Frames
from tests.support import procurement
from warehouse.settings.llm import LlmSettings

ROLES = ("model", "developer", "prompt", "temperature", "round", "bid")
PARAMS = LlmSettings().model_dump(mode="json", exclude={"markets"})


def frames_of(table):
    """Every column that is not a role is a feature, and every agent passes the screening."""
    features = [
        pl.struct(name=pl.lit(name), value=pl.col(name).cast(pl.Float64))
        for name in table.columns
        if name not in ROLES
    ]
    none = pl.lit([], pl.List(pl.Struct({"name": pl.String, "value": pl.Float64})))
    bids = table.select(
        *ROLES,
        agent=pl.concat_str("model", "prompt", separator=" | "),
        features=pl.concat_list(features) if features else none,
        round_number="round",
        is_audited=True,
    )
    roster = (
        bids.group_by("agent", "model", "developer", "temperature", "is_audited")
        .len("replies")
        .with_columns(is_repeated_lineage=pl.n_unique("model").over("developer") > 1)
    )
    return Frames({"bids": bids, "roster": roster}.__getitem__)


def run(audits, table, **params):
    """Findings by (metric, variant, subject)."""
    return procurement.run(audits, frames_of(table), **PARAMS | params)[0]
