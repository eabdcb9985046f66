"""A table of agents' bids as the frames that the language-model audits read, without the pipeline."""

import polars as pl
import polars.selectors as cs

from analytics.audits.audit import Finding, Frames, run_audit
from analytics.findings.results import Result, Results
from ingest.table.spare_columns import NAMED_NUMBERS, NAMED_TEXTS, named_values
from warehouse.settings.llm import LlmSettings

ROLES = ("model", "developer", "prompt", "temperature", "session", "round", "bid")
PARAMS = LlmSettings().model_dump(mode="json", exclude={"markets"})


def frames_of(table):
    """Every column that is not a role is a feature, and every agent passes the screening."""
    features = table.drop(ROLES, strict=False)
    if "session" not in table.columns:
        table = table.with_columns(session=pl.lit(None, pl.String))
    bids = table.select(
        *ROLES,
        agent=pl.concat_str("model", "prompt", separator=" | "),
        features=named_values(features.select(cs.numeric().cast(pl.Float64)).to_dict(), NAMED_NUMBERS),
        categories=named_values(features.select(cs.string()).to_dict(), NAMED_TEXTS),
        round_number=pl.struct("session", "round").rank("dense"),
        is_audited=True,
    ).drop_nulls("bid")
    roster = (
        bids.group_by("agent", "model", "developer", "temperature", "is_audited")
        .len("replies")
        .with_columns(is_repeated_lineage=pl.n_unique("model").over("developer") > 1)
    )
    return Frames({"bids": bids, "roster": roster, "conformed_bids": bids}.__getitem__)


def output_of(audits, table, **params):
    frames = frames_of(table)
    return [item for audit in audits for item in run_audit(audit, frames, PARAMS | params, seed=0)]


def run(audits, table, **params):
    """Findings by (metric, variant, subject)."""
    findings = [item for item in output_of(audits, table, **params) if isinstance(item, Finding)]
    return {(each.metric, each.variant, each.subject): each for each in findings}


def results_of(audits, table):
    findings = run(audits, table).values()
    return Results("m", tuple(Result("any", period_start=None, period_end=None, **vars(f)) for f in findings))
