"""From the frame of conformed bids to the panel that the statistics take."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from analytics.arrays import Floats
from analytics.audits.audit import Frames, Params, TooFew
from analytics.dependence.panel import Panel, TooManyPairs
from analytics.dependence.reference import Reference, fit_reference

MAX_BIDDERS = 200_000
MAX_MEETINGS = 5_000_000_000  # pairs of bids in the same round
BIDS: Mapping[str, Sequence[str]] = {"conformed_bids": ("bid",)}


class Bids(NamedTuple):
    names: pl.Series  # sorted; a bidder's number in the panel is its place here
    panel: Panel


def bids_of(frames: Frames, params: Params) -> Bids:
    return frames.shared(_bids, params["log_bids"])


def reference_of(frames: Frames, params: Params) -> Reference:
    return frames.shared(_reference, params["log_bids"], params["min_overlap"])


def _reference(frames: Frames, log_bids: bool, min_overlap: int) -> Reference:
    panel = frames.shared(_bids, log_bids).panel
    if np.count_nonzero(panel.rounds_bid >= min_overlap) < 2:
        raise no_overlap(min_overlap)
    try:
        return fit_reference(panel, min_overlap)
    except TooManyPairs as excess:
        raise TooFew(f"{excess}, which is past the limit; raise min_overlap or split the market") from None


def no_overlap(min_overlap: int) -> TooFew:
    return TooFew(f"no two bidders share {min_overlap} rounds")


def _bids(frames: Frames, log_bids: bool) -> Bids:
    cells, usable = frames["conformed_bids"], pl.col("bid").is_finite()
    if "is_independent" in cells.columns:
        usable &= pl.col("is_independent")
    cells = cells.filter(usable & (pl.col("bid") > 0) if log_bids else usable)
    if cells.is_empty():
        raise TooFew("no bid is above 0; set log_bids = false to audit levels")
    names = cells["bidder"].unique().sort()
    if len(names) > MAX_BIDDERS:
        raise TooFew(f"{len(names):,} bidders are past the limit of {MAX_BIDDERS:,}; split the market")
    cells = cells.select("round", "bid", "^covariates$", pl.col("bidder").cast(pl.Enum(names)).to_physical())
    rounds, bidders = cells["round"].to_numpy(), cells["bidder"].to_numpy()
    if not np.all((rounds[1:] > rounds[:-1]) | (rounds[1:] == rounds[:-1]) & (bidders[1:] > bidders[:-1])):
        cells = cells.sort("round", "bidder")
    bid = cells["bid"].to_numpy(writable=True)
    panel = Panel(
        cells["round"].rle_id().cast(pl.Int32).to_numpy(writable=True),
        cells["bidder"].cast(pl.Int32).to_numpy(writable=True),
        np.log(bid, out=bid) if log_bids else bid,
        _covariates(cells),
    )
    if (meetings := int(panel.round_sizes @ (panel.round_sizes - 1)) // 2) > MAX_MEETINGS:
        raise TooFew(f"bidders meet {meetings:,} times, past the limit of {MAX_MEETINGS:,}; split the market")
    return Bids(names, panel)


def _covariates(cells: pl.DataFrame) -> Floats:
    """One column per name. A cell that lacks a covariate takes its mean."""
    if "covariates" not in cells.columns or cells["covariates"].null_count() == cells.height:
        return np.empty((cells.height, 0))
    given = cells.select("covariates").with_row_index("cell").explode("covariates").unnest("covariates")
    by_name = given.filter(pl.col("value").is_finite()).partition_by("name", as_dict=True)
    columns = np.empty((cells.height, len(by_name)))
    for column, name in zip(columns.T, sorted(by_name), strict=True):
        values = by_name[name]["value"].to_numpy()
        column[:] = values.mean()
        column[by_name[name]["cell"].to_numpy()] = values
    return columns
