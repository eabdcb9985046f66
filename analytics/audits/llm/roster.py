"""Who was audited, who was left out and why, and what each auditor was shown."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.audits.audit import Audit, Finding, Frames, Params
from analytics.audits.llm.inputs import rungs_of, subject_of


def _roster(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    """A series is one agent at one temperature. `n` is the count before screening."""
    roster = frames["roster"]
    audited = roster.filter("is_audited")
    for column in ("agent", "model", "developer"):
        yield Finding(f"audited_{column}s", audited[column].n_unique(), n=roster[column].n_unique())
    yield Finding("series_left_out", roster.height - audited.height, n=roster.height)
    for row in roster.filter(~pl.col("is_audited")).iter_rows(named=True):
        at = "" if row["temperature"] is None else f", {subject_of(row['temperature'])}"
        yield Finding("series_left_out", 1, subject=row["agent"] + at, n=row["replies"], reason=row["reason"])

    repeated = roster.filter("is_repeated_lineage")
    yield Finding("repeated_lineages", repeated["developer"].n_unique())
    for (developer,), own in repeated.group_by("developer", maintain_order=True):
        models = own["model"].unique().sort()
        reason = f"{', '.join(models)} are all kept, and count as one developer"
        yield Finding("repeated_lineages", 1, subject=developer, n=len(models), reason=reason)


def _auditors(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    for rung in rungs_of(frames, params):
        auditor = rung.auditor
        sees = ", ".join(auditor.features) or "no order feature"
        fit = ", with squares and interactions, fitted out of sample" if auditor.is_flexible else ""
        is_fitted = np.concatenate([np.isfinite(left).any(axis=0) for left in rung.residuals])
        unfitted = f"each has under {auditor.least_rounds} rounds, or the features explain it exactly"
        yield from rung.label([
            Finding("auditor_terms", auditor.terms, reason=f"auditor {auditor.name} sees {sees}{fit}"),
            Finding(
                "series_without_residuals",
                int(np.sum(~is_fitted)),
                n=len(is_fitted),
                reason=None if is_fitted.all() else unfitted,
            ),
        ])  # fmt: skip


ROSTER = Audit("roster", "audited_agents", {"roster": ["agent"]}, _roster)
AUDITORS = Audit("auditor_ladder", "auditor_terms", {"bids": ["bid"]}, _auditors)
