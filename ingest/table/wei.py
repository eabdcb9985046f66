"""Amounts of ether, as exact whole wei."""

from dataclasses import replace

import polars as pl

from ingest.source import Source
from ingest.table.cells import WEI, CellType
from ingest.table.numbers import wei

DECIMALS = {"wei": 0, "gwei": 9, "eth": 18}
_FEW_WEI = 1e12  # A millionth of an ether in wei, or a thousand ether in gwei.
_AMOUNT = r"^(\d*)(?:\.(\d*))?(?:[eE]-(\d\d?))?$"


def wei_in_stated_unit(source: Source, default: str | None = None) -> CellType:
    """The type of an amount in the unit of `--map unit=`. Unstated, tiny amounts raise a question."""
    unit = source.option("unit", list(DECIMALS)) or default
    if unit == "wei":
        return WEI
    if unit:
        source.note(f"Amounts are in {unit}.")
        return CellType(
            f"an amount of {unit} with a decimal point", lambda cells: _scaled(cells, DECIMALS[unit])
        )

    def read(cells: pl.Series) -> pl.Series:
        sizes = cells.cast(pl.Float64, strict=False)
        is_small = sizes.filter(sizes > 0) < _FEW_WEI
        if 2 * is_small.sum() > len(is_small):
            example = cells.filter((sizes > 0) & (sizes < _FEW_WEI))[0]
            cause = f"{source.name} has amounts such as {example}, which is very little in wei."
            raise source.question(cause, *({"unit": each} for each in DECIMALS))
        return wei(cells)

    return replace(WEI, read=read, cast=None)


def _scaled(cells: pl.Series, decimals: int) -> pl.Series:
    """Moves the decimal point in the text, so that no float rounds it. Fractions of a wei are dropped."""
    whole, fraction, exponent = (pl.first().str.extract(_AMOUNT, group) for group in (1, 2, 3))
    digits = whole + fraction.fill_null("").str.pad_end(decimals, "0").str.head(decimals)
    length = digits.str.len_bytes().cast(pl.Int64) - exponent.cast(pl.Int64).fill_null(0)
    return wei(cells.to_frame().select("0" + digits.str.head(length.clip(0))).to_series())
