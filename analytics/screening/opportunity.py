"""Each tender-item's chance of holding an anchor, from all that is recorded of it but its bidders."""

import numpy as np
import polars as pl
from scipy.special import expit

from analytics.arrays import Bools, Floats, Ints
from analytics.ranking.bins import crossed, dense

ENOUGH = 10
"""Tenders that a class needs to have a rate of its own. With fewer, the rate would give the label away."""
SWEEPS = 15
SUREST = 1e-4


def item_chances(items: pl.DataFrame, is_held: Bools, offset: Floats | float = 0.0) -> Floats:
    """The fit of a logit with an effect for each medium cell, and for each class of `_classes`.

    Every cell and class thus keeps its real number of held items, as it would under a shuffle. `offset` is
    the log odds that are known of each item beforehand.
    """
    cell = items["cell_medium"].to_numpy()
    chances = (np.bincount(cell, is_held) / np.bincount(cell).clip(1))[cell]
    is_mixed = (chances > 0) & (chances < 1)
    if is_mixed.any():
        held = is_held[is_mixed]
        classes = _classes(items.filter(is_mixed).with_columns(held=held))
        known = np.broadcast_to(offset, len(cell))[is_mixed]
        chances[is_mixed] = _fitted(held, known, [*filter(np.any, classes), dense(cell[is_mixed])])
    return chances.clip(SUREST, 1 - SUREST)


def _classes(items: pl.DataFrame) -> list[Ints]:
    """Runs of dates and of reference prices, and the modality, the item code and the size of the tender."""
    items = items.with_columns(
        market=0,
        size=pl.len().over("tender_id").pow(2).log(2).floor(),
        weight=1 / pl.len().over("tender_id"),
    )
    scopes = [name for name in ("buyer_id", "item_group_id") if items[name].n_unique() > 1]
    return [
        *(_runs(items, "date", scope) for scope in ("market", *scopes, "cell_medium")),
        _runs(items, "reference_price", "item_group_id"),
        *(_common(items, column) for column in ("modality", "item_code_id", "size")),
    ]


def _runs(items: pl.DataFrame, column: str, scope: str) -> Ints:
    """Each scope cut along a column into as many equal runs as leave enough tenders of either kind in each."""
    held, free = ((pl.col("weight") * side).sum().round(6) for side in (pl.col("held"), ~pl.col("held")))
    runs = (pl.min_horizontal(held, free) // ENOUGH).clip(1)
    run = 1 + ((pl.col(column).rank("min") - 1) * runs // pl.len())
    codes = items.select(pl.col(scope).rank("dense"), run=run.over(scope)).fill_null(0).cast(pl.Int64)
    return crossed(*codes.to_numpy().T)


def _common(items: pl.DataFrame, column: str) -> Ints:
    """A class for each value that enough tenders have, and one for the rest."""
    is_common = pl.col("tender_id").n_unique().over(column) >= ENOUGH
    return dense(
        items.select(pl.when(is_common).then(pl.col(column).rank("dense")).fill_null(0)).to_numpy()[:, 0]
    )


def _fitted(is_held: Bools, offset: Floats, margins: list[Ints]) -> Floats:
    """Newton's steps on one margin at a time, each of at most 1 so that a pure class does not overshoot."""
    odds = offset.copy()
    for margin in margins * SWEEPS:
        chances = expit(odds)
        missed, slope = (np.bincount(margin, part) for part in (is_held - chances, chances * (1 - chances)))
        odds += (missed / (slope + SUREST)).clip(-1, 1)[margin]
    return expit(odds)
