"""What each bidder may respond to in a way of its own without that counting as dependence."""

from typing import NamedTuple

import numpy as np
import polars as pl

from analytics.arrays import Bools, Floats, Ints

_CATEGORIES = {"item_group_id": "item group", "item_code_id": "item code", "buyer_id": "buyer"}
_CEILING = "price ceiling"
_SIZE_BANDS = 5
_SIZE_TO_NOISE = 5  # Contracts must differ this much more than their bids do for a bid to tell the size.
_NEAR_CEILING = 0.99


class Controls(NamedTuple):
    """By name, with one value for each cell. `baseline` is the cell's public yardstick, as `sides` takes it."""

    numbers: dict[str, Floats]
    categories: dict[str, Ints]
    baseline: Floats

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.categories, *self.numbers]))

    @property
    def is_free(self) -> Bools:
        """By cell. A round whose bids all lie at a ceiling shows nothing of what its bidders would have asked."""
        return self.numbers.get(_CEILING, np.zeros(len(self.baseline))) < 1


def controls_of(cells: pl.DataFrame, log_bids: bool) -> Controls:
    """`cells` has `round`, `bid`, its `value` on the audited scale and the round's `median` value."""
    controls = Controls(_covariates(cells), {}, np.zeros(cells.height))
    if "reference_price" not in cells.columns:
        return controls
    for name, values in list(controls.numbers.items()):
        if _describes_the_bidder(cells, values):
            del controls.numbers[name]
    for column, name in _CATEGORIES.items():
        if cells[column].n_unique() > 1:
            controls.categories[name] = cells[column].fill_null(-1).rank("dense").to_numpy() - 1
    return _with_size(controls, cells, log_bids)


def _with_size(controls: Controls, cells: pl.DataFrame, log_bids: bool) -> Controls:
    """A tender's size is its reference price. Where that is missing, its median bid stands in."""
    price = pl.when(pl.col("reference_price") > 0).then("reference_price")
    given = cells.select(price.log() if log_bids else price).to_series()
    level, name = cells["median"], "reference price"
    size = given.fill_null(level + ((given - level).median() or 0))
    if 2 * given.null_count() > cells.height:
        name = "size of contract"
        if np.std(level.to_numpy()) < _SIZE_TO_NOISE * np.std((cells["value"] - level).to_numpy()):
            return controls
    if size.n_unique() > 1:
        controls.numbers[name] = size.to_numpy()
        controls.categories[name] = (
            (size.rank("min").to_numpy() - 1).astype(np.int64) * _SIZE_BANDS // len(size)
        )
    share = pl.col("bid") / price
    if cells.select(((share <= 1).mean() >= _NEAR_CEILING) & (share >= _NEAR_CEILING).any()).item():
        # The reference price is a ceiling. Where it binds, dear firms are pressed down together.
        pressed = cells.select((share >= _NEAR_CEILING).mean().over("round").fill_null(0)).to_series()
        controls.numbers[_CEILING] = pressed.to_numpy()
    return controls._replace(baseline=given.to_numpy())


def _covariates(cells: pl.DataFrame) -> dict[str, Floats]:
    """The user's own numeric columns, whatever the case of their names. A cell that lacks one takes its mean."""
    if "covariates" not in cells.columns or cells["covariates"].null_count() == cells.height:
        return {}
    given = cells.select("covariates").with_row_index("cell").explode("covariates").unnest("covariates")
    given = given.with_columns(pl.min("name").over(pl.col("name").str.to_lowercase()))
    columns = {}
    for (name,), rows in sorted(
        given.filter(pl.col("value").is_finite()).partition_by("name", as_dict=True).items()
    ):
        columns[f'"{name}"'] = column = np.full(cells.height, rows["value"].to_numpy().mean())
        column[rows["cell"].to_numpy()] = rows["value"].to_numpy()
    return columns


def _describes_the_bidder(cells: pl.DataFrame, values: Floats) -> bool:
    """A firm's capital or age is part of its bidder effect already."""
    return cells.select("bidder", other=values).n_unique() == cells["bidder"].n_unique()
