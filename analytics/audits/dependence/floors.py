"""The floor cleaned in stages, what it lets anyone detect, and the pairs that stand out from it."""

from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.audits.audit import Audit, Finding, Frames, MissingInput, Params, Rows
from analytics.audits.dependence.operators import (
    GAPS_S,
    PAIR,
    bidders_in,
    coalition_name,
    cosubmits,
    floors_of,
    numbers_in,
    rivals,
    scored_pairs,
)
from analytics.audits.dependence.pairs import floor_finding
from analytics.dependence.leapfrog import avoid_each_other

NAMED_PAIRS = 10
BLOC_SHARE = 0.75  # of the strongest link, which every link in a bloc must reach
_IS_COUPLED = pl.col("is_past_family_threshold")


class Bloc(NamedTuple):
    operators: list[str]
    correlation: float


def strongest_bloc(frames: Frames) -> Bloc | None:
    """The two operators that are closest as wholes, and each other that is nearly as close to all so far."""
    typical = pl.col("typical")
    close = frames.shared(_operator_links).filter(typical > 0, typical >= BLOC_SHARE * typical.max())
    if close.is_empty():
        return None
    rows = close.sort(typical, descending=True, maintain_order=True).select("first", "second", typical).rows()
    links, members = {frozenset(row[:2]): row[2] for row in rows}, list(rows[0][:2])
    for operator in dict.fromkeys(operator for row in rows for operator in row[:2]):
        if all(frozenset((operator, member)) in links for member in members):
            members.append(operator)
    return Bloc(members, median(value for ends, value in links.items() if ends.issubset(members)))


def _operator_links(frames: Frames) -> pl.DataFrame:
    """Two operators with a coupled pair: the strongest such, and the median (`typical`) of all theirs."""
    both, ends = ("operator_a", "operator_b"), ["first", "second"]
    return (
        rivals(scored_pairs(frames))
        .with_columns(first=pl.min_horizontal(both), second=pl.max_horizontal(both))
        .with_columns(typical=pl.median("correlation").over(ends))
        .filter(_IS_COUPLED)
        .sort("correlation", descending=True, maintain_order=True)
        .unique(ends, keep="first", maintain_order=True)
    )


def _cleaned_floor(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    pairs = scored_pairs(frames)
    across = rivals(pairs)["correlation"].to_numpy()
    yield floor_finding("cross_operator_floor_p95", across, "every scored pair has one operator")
    if pairs["timed_rounds"].sum():
        for variant, gap in {"default": params["timing_gap_s"], **{f"gap_{g}s": g for g in GAPS_S}}.items():
            apart = rivals(pairs, gap)["correlation"].to_numpy()
            yield floor_finding("cleaned_floor_p95", apart, "no two operators bid apart in time", variant)
    else:
        yield MissingInput("no two bidders' bids are timed by one clock").finding("cleaned_floor_p95")

    floors = floors_of(frames, params)
    family, per_pair = np.median(pairs.select("family_threshold", "pair_threshold").to_numpy(), axis=0)
    yield Finding("smallest_detectable_coupling", max(floors.cleaned, family), n=pairs.height)
    yield Finding("floor_to_threshold", floors.cleaned / family, n=pairs.height)
    yield Finding("floor_to_threshold", floors.cleaned / per_pair, "per_pair", n=pairs.height)
    yield Finding("floor_to_threshold", floors.uncleaned / family, "uncleaned", n=pairs.height)


def _leads(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding | Rows]:
    pairs, floor = scored_pairs(frames), floors_of(frames, params).cleaned
    a, b = numbers_in(bidders_in(pairs), pairs)
    avoid = avoid_each_other(a, b, pairs["leapfrog_rate"].to_numpy(), pairs["shared_rounds"].to_numpy())
    pairs = pairs.with_columns(avoid=avoid)
    is_above = pl.col("correlation") > floor
    leads = pairs.filter(is_above | _IS_COUPLED).select(
        *PAIR,
        "operator_a",
        "operator_b",
        "correlation",
        "shared_rounds",
        "is_same_operator",
        "is_past_family_threshold",
        "leapfrog_rate",
        floor=floor,
        is_above_floor=is_above,
        is_cosubmitting=cosubmits(params["timing_gap_s"]),
        is_alike_without_competing=pl.when(pl.col("leapfrog_rate").is_not_null()).then(
            is_above & _IS_COUPLED & pl.col("avoid")
        ),
    )
    yield Rows("audits.pair_leads", leads)

    across = rivals(pairs)
    yield Finding("coupled_cross_operator_pairs", across.filter(_IS_COUPLED).height, n=across.height)
    strongest = frames.shared(_operator_links).head(NAMED_PAIRS)
    for *operators, correlation, rounds in strongest[
        "first", "second", "correlation", "shared_rounds"
    ].rows():
        yield Finding("cross_operator_correlation", correlation, subject=coalition_name(operators), n=rounds)
    if bloc := strongest_bloc(frames):
        name = coalition_name(bloc.operators)
        yield Finding("bloc_correlation", bloc.correlation, subject=name, n=len(bloc.operators))
    yield from _leapfrog(pairs, leads)


def _leapfrog(pairs: pl.DataFrame, leads: pl.DataFrame) -> Iterator[Finding]:
    watched = pairs.drop_nulls("leapfrog_rate")
    if watched.is_empty():
        yield MissingInput("the order of bids within rounds is unknown").finding("alike_without_competing")
        return
    alike = leads.filter("is_alike_without_competing")
    yield Finding("alike_without_competing", alike.height, n=watched.height)
    yield Finding("alike_without_competing", rivals(alike).height, "cross_operator", n=rivals(watched).height)
    yield Finding("leapfrog_rate", watched["leapfrog_rate"].to_numpy().mean(), n=watched.height)


CLEANED_FLOOR = Audit("cleaned_floor", "cross_operator_floor_p95", {}, _cleaned_floor)
LEADS = Audit("pair_leads", "coupled_cross_operator_pairs", {}, _leads)
