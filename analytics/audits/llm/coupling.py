"""Do deployments of one model bid more alike than different models do, and does temperature matter?"""

import math
from collections.abc import Iterator

import polars as pl
from numpy.random import Generator

from analytics.agents.coupling import Estimate, contrast, mean_correlation
from analytics.agents.temperature import temperature_trend
from analytics.audits.audit import Audit, Finding, Frames, Params, TooFew
from analytics.audits.llm.inputs import IS_SAME_MODEL, Rung, experiment_of, rungs_of, subject_of

PERMUTATIONS = 20_000


def _coupling(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    experiment = experiment_of(frames)
    temperatures = [panel.temperature for panel in experiment.panels if panel.temperature is not None]
    for rung in rungs_of(frames, params):
        needs = _needs(rung, params["min_overlap"])
        yield from rung.label(_correlations(rung.pairs, None, needs))
        for temperature in temperatures:
            pairs = rung.pairs.filter(temperature=temperature)
            yield from rung.label(_correlations(pairs, subject_of(temperature), needs))
        yield from rung.label(_developer_means(rung.pairs, experiment.developers))


def _needs(rung: Rung, min_overlap: int) -> str:
    rounds = max(min_overlap, rung.auditor.least_rounds)
    return f"share {rounds} rounds of bids that auditor {rung.auditor.name} leaves partly unexplained"


def _correlations(pairs: pl.DataFrame, subject: str | None, needs: str) -> Iterator[Finding]:
    same, cross = pairs.filter(IS_SAME_MODEL), pairs.filter(~IS_SAME_MODEL)
    lacks = None
    for metric, scored, who in (
        ("cross_model_correlation", cross, "different models"),
        ("same_model_correlation", same, "deployments of one model"),
    ):
        if scored.is_empty():
            lacks = TooFew(f"no two {who} {needs}")
            yield lacks.finding(metric, subject=subject)
        else:
            yield _finding(metric, mean_correlation(scored), subject, _count(scored))
    if lacks:
        yield lacks.finding("same_minus_cross", subject=subject)
    else:
        yield _finding("same_minus_cross", contrast(same, cross), subject, _count(pairs))


def _count(pairs: pl.DataFrame) -> int:
    return pairs.n_unique(["agent_a", "agent_b"])


def _developer_means(pairs: pl.DataFrame, developers: list[str]) -> Iterator[Finding]:
    for (code,), own in pairs.filter(IS_SAME_MODEL).group_by("developer_a", maintain_order=True):
        mean = own["correlation"].to_numpy().mean()
        yield Finding("developer_correlation", mean, subject=developers[code], n=_count(own))


def _finding(metric: str, estimate: Estimate, subject: str | None, n: int) -> Finding:
    reason = None
    if math.isnan(estimate.ci_low):
        source = "one developer" if estimate.developers == 1 else "too few distinct developers"
        reason = f"the pairs come from {source}, and an interval rests on the variation between developers"
    return Finding(
        metric,
        estimate.value,
        subject=subject,
        ci_low=estimate.ci_low,
        ci_high=estimate.ci_high,
        p_value=estimate.p_value,
        n=n,
        reason=reason,
    )


def _temperature(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    for rung in rungs_of(frames, params):
        try:
            finding = _trend(rung.pairs, rng)
        except TooFew as lack:
            finding = lack.finding("temperature_slope")
        yield from rung.label([finding])


def _trend(pairs: pl.DataFrame, rng: Generator) -> Finding:
    same = pairs.filter(IS_SAME_MODEL).drop_nulls("temperature")
    temperatures = same["temperature"].unique().sort().to_numpy()
    if len(temperatures) < 2:
        raise TooFew("same-model pairs were scored at fewer than two temperatures")
    complete = same.filter(pl.len().over("agent_a", "agent_b") == len(temperatures))
    if complete.is_empty():
        raise TooFew("no same-model pair was scored at every temperature")

    cells = complete.group_by("developer_a", "temperature").agg(pl.col("correlation").mean())
    coupling = cells.sort("developer_a", "temperature")["correlation"].to_numpy()
    trend = temperature_trend(
        coupling.reshape(-1, len(temperatures)), temperatures, draws=PERMUTATIONS, rng=rng
    )
    return _finding("temperature_slope", trend, None, _count(complete))


COUPLING = Audit("model_coupling", "same_model_correlation", {"bids": ["bid"]}, _coupling)
TEMPERATURE = Audit("temperature_trend", "temperature_slope", {"bids": ["bid"]}, _temperature)
