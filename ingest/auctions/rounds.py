"""Checks that a round's number means one round, in one currency, within a file and across its market."""

from collections.abc import Mapping

import polars as pl

from ingest.auctions.roles import ROLES
from ingest.contests import FAR_APART_DAYS, NEARLY_ALL, clash, stored_names, stored_rows, wider_key
from ingest.source import Source
from ingest.table.unread_cells import unread_cells
from warehouse.errors import Refused
from warehouse.tables.auctions import BIDS

LINES = ("sum", "best", "lowest")
"""A bidder's rows in a round are pay items, or rebids. Which rebid is best, the setting `lowest_wins` says."""

_MOST_REBID = 0.05
_SAMPLE_ROWS = 10_000
_FAR_APART_MS = FAR_APART_DAYS * 86_400_000
_MOMENT = ("round", "bidder", "timestamp_ms", "elapsed_s")
_SCHEMA = dict(
    zip((*_MOMENT, "bid"), (pl.String(), pl.String(), pl.Int64(), pl.Float64(), pl.Float64()), strict=True)
)


def check_currencies(source: Source, rows: pl.DataFrame) -> None:
    currencies = (
        pl.concat([rows["currency"], stored_names(source, BIDS, "currency")]).drop_nulls().unique().sort()
    )
    if len(currencies) > 1:
        raise Refused(
            f"{source.name} would give its market bids in several currencies: {', '.join(currencies)}.\n"
            "Convert them to one, or give each currency a file and a --market of its own."
        )


def check_numbers(source: Source, found: Mapping[str, str], rows: pl.DataFrame) -> None:
    """Numbers that restart show as bidders who bid again, once for each value of some other column."""
    times = pl.struct("elapsed_s", *["timestamp_ms"] * (not _is_dated(rows)))
    bids = rows.group_by("round", "bidder").agg(rebids=pl.n_unique("bid") > 1, at_once=times.n_unique() == 1)
    spans = rows.group_by("round").agg(
        is_long=pl.max("timestamp_ms") - pl.min("timestamp_ms") > _FAR_APART_MS
    )
    is_long = spans["is_long"].sum() > _MOST_REBID * spans.height
    if is_long or bids.filter("rebids", "at_once").height > _MOST_REBID * bids.height:
        sample = rows.filter(pl.col("round").is_in(rows["round"].head(_SAMPLE_ROWS).implode())).head(
            10 * _SAMPLE_ROWS
        )
        columns = unread_cells(source, ROLES, "bidder", sample["line"], also=["time"])
        separating = [cells for cells in columns if _separates_rounds(sample, cells)]
        if separating or is_long or _comes_back(rows):
            column = min(separating, key=lambda cells: cells.n_unique()).name if separating else "COLUMN"
            raise source.question(
                f"{source.name} seems to use a round's number more than once. Say whether a column tells "
                "rounds apart, or a bidder's rows in a round are rebids, or pay items.",
                wider_key(source, found, "round", column),
                {"lines": "best"},
                {"lines": "sum"},
            )
    if rebids := bids["rebids"].sum():
        source.note(f"Bidders with several bids in a round, of which the best counts: {rebids:,}.")


def check_overlap(source: Source, found: Mapping[str, str], rows: pl.DataFrame) -> None:
    """Files may overlap, or each hold some bidders or moments of a round, as long as they agree."""
    shared = stored_rows(source, BIDS, _SCHEMA).join(rows.lazy(), on="round", how="semi").collect()
    own_spellings = {name: names[0] for names in source.merged_names.values() for name in names}
    shared = shared.with_columns(pl.col("bidder").replace(own_spellings))
    faults = {}
    for (input_id,), old in sorted(shared.partition_by("input_id", as_dict=True).items()):
        if fault := _disagreement(rows.join(old, on="round", how="semi"), old):
            faults[input_id] = fault
        else:
            source.note(f"Rounds that input {input_id} has too, in agreement: {old['round'].n_unique():,}.")
    if faults:
        raise clash(source, "round", list(faults), next(iter(faults.values())), found)


def _disagreement(new: pl.DataFrame, old: pl.DataFrame) -> str | None:
    bids = [rows.group_by(_MOMENT).agg(low=pl.min("bid"), high=pl.max("bid")) for rows in (new, old)]
    both = bids[0].join(bids[1], on=_MOMENT, nulls_equal=True).sort(_MOMENT)
    if (
        differing := both.filter(
            (pl.col("low") != pl.col("low_right")) | (pl.col("high") != pl.col("high_right"))
        )
    ).height:
        return f"{differing['bidder'][0]} has another bid in round {differing['round'][0]}"
    rounds = [
        rows.group_by("round").agg(pl.col("bidder").unique(), time=pl.min("timestamp_ms"))
        for rows in (new, old)
    ]
    pairs = rounds[0].join(rounds[1], on="round").sort("round")
    days = (pl.col("time") - pl.col("time_right")).abs() // 86_400_000
    here, there = pl.col("bidder").list, pl.col("bidder_right").list
    are_others = (here.set_difference("bidder_right").list.len() > 0) & (
        there.set_difference("bidder").list.len() > 0
    )
    signs = {
        "has another date": days > (0 if _is_dated(new) else FAR_APART_DAYS),
        "has other bidders": are_others
        & (here.len() > 1)
        & (there.len() > 1)
        & (days.is_null() | (days > 0)),
    }
    clashes = ((pairs.filter(shows), sign) for sign, shows in signs.items())
    return next((f"round {rows['round'][0]} {sign}" for rows, sign in clashes if rows.height), None)


def _is_dated(rows: pl.DataFrame) -> bool:
    """Whether the times are mere dates, which cannot order a round's rebids."""
    return bool((rows["timestamp_ms"] % 86_400_000 == 0).all())


def _comes_back(rows: pl.DataFrame) -> bool:
    """Whether rounds stand in several blocks of rows, in each of which rivals bid once each."""
    blocks = rows.group_by("round", block=pl.col("round").rle_id()).agg(
        rivals=(pl.len() > 1) & (pl.n_unique("bidder") == pl.len())
    )
    return blocks.height > blocks["round"].n_unique() and blocks["rivals"].sum() >= NEARLY_ALL * blocks.height


def _separates_rounds(rows: pl.DataFrame, cells: pl.Series) -> bool:
    """Whether a column splits rounds into parts in which rivals bid once each."""
    parts = rows.group_by("round", cells.rename("part")).agg(
        once=pl.n_unique("bidder") == pl.len(), rivals=pl.len() > 1
    )
    once, rivals = parts.select(pl.mean("once", "rivals")).row(0)
    return bool(parts.height > rows["round"].n_unique() and once >= NEARLY_ALL and rivals >= 0.5)
