"""Numbers as people write them. Each function gives null for a cell that it cannot read."""

import re

import polars as pl

from ingest.table.currencies import MARK

_NO_CENTS = (
    r"(\d[.,])\s?[-=\x{2013}\x{2014}]{1,2}$"  # The dash in 1'200.- stands for no cents, not for a minus.
)
_GAPS = r"[\s'\x{2019}]"


def number(cells: pl.Series, decimal: str) -> pl.Series:
    """Finite floats, with "point" or "comma" as the decimal mark and the other between thousands."""
    mark, group = (r"\.", ",") if decimal == "point" else (",", r"\.")
    whole = rf"\d*|[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:{_GAPS}\d{{3}})+|(?:{group}\d\d)+{group}\d{{3}})"
    text = (
        pl.first()
        .str.normalize("NFKC")
        .str.replace("\N{MINUS SIGN}", "-", literal=True)
        .str.replace(rf"^([-+(]?)\s*{MARK}\s*|\s*{MARK}$", "${1}")
        .str.replace(_NO_CENTS, "${1}")
        .str.replace(r"^\((.*)\)$|^(.*)-$", "-${1}${2}")
    )
    digits = (
        pl.when(pl.first().str.contains(rf"^[-+]?(?:{whole})(?:{mark}\d*)?(?:[eE][-+]?\d+)?\s?%?$"))
        .then(pl.first().str.replace_all(rf"{group}|{_GAPS}|%", "").str.replace(mark, "."))
        .cast(pl.Float64, strict=False)
    )
    value = pl.when(pl.first().str.ends_with("%")).then(digits / 100).otherwise(digits)
    return finite(cells.to_frame().select(text).select(value).to_series())


def spelled(value: float) -> str:
    """A stored number as text that has one reading: 1.234 becomes 1.2340, since 1.234 may mean 1234."""
    return re.sub(r"(\.\d{3})$", r"\g<1>0", f"{value:.15G}")


def finite(values: pl.Series) -> pl.Series:
    return values.set(~values.is_finite(), None)


def integer(cells: pl.Series, decimal: str) -> pl.Series:
    values = number(cells, decimal)
    exact = values.set((values != values.floor()) | (values.abs() >= 2**53), None).cast(pl.Int64)
    return cells.cast(pl.Int64, strict=False).fill_null(exact)


def seconds(cells: pl.Series, decimal: str) -> pl.Series:
    """A number, or hours, minutes and seconds, which a workbook keeps as a time on its day zero."""
    clock = cells.str.extract_groups(
        r"^(?:1899-12-3\d )?(\d+):([0-5]\d):([0-5]\d(?:[.,]\d+)?)$"
    ).struct.unnest()
    hour, minute, second = (part.str.replace(",", ".").cast(pl.Float64, strict=False) for part in clock)
    return number(cells, decimal).fill_null(3600 * hour + 60 * minute + second)


def wei(cells: pl.Series) -> pl.Series:
    """Up to 38 digits, never through a float."""
    digits = cells
    if not cells.str.contains("^[0-9]{1,38}$").all():
        grouped = r"[1-9]\d{0,2}(?:(?:,\d{3}){2,}|(?:\.\d{3}){2,}|(?:\s\d{3})+)"
        whole = cells.str.normalize("NFKC").str.extract(rf"^(\d+|{grouped})(?:[.,]00?)?$")
        digits = whole.str.replace_all(r"[.,\s]", "").str.extract("^0*([0-9]{1,38})$")
    return digits.cast(pl.Decimal(38, 0))


def plain_numbers(cells: pl.Series) -> tuple[pl.Series, ...]:
    """With a decimal point and with a decimal comma. A cell such as 1.234, which has both readings, is left."""
    values = finite(cells.cast(pl.Float64, strict=False))
    if cells.dtype == pl.Float32:
        values = finite(cells.cast(pl.String).cast(pl.Float64))
    if cells.dtype.is_numeric():
        return (values,)
    values = values.set(cells.str.contains(r"^[-+]?\d{1,3}\.\d{3}(?:[eE]|$)"), None)
    return values, values.set(cells.str.contains(".", literal=True), None)


def plain_integers(cells: pl.Series) -> tuple[pl.Series]:
    return (_whole(cells, pl.Int64()),)


def plain_wei(cells: pl.Series) -> tuple[pl.Series]:
    values = _whole(cells, pl.Int128())
    return (values.set(values < 0, None).cast(pl.Decimal(38, 0), strict=False),)


def _whole(cells: pl.Series, dtype: pl.DataType) -> pl.Series:
    """Casting would cut off a stored fraction, so floats are left."""
    if cells.dtype.is_float() or (isinstance(cells.dtype, pl.Decimal) and cells.dtype.scale):
        return pl.repeat(None, len(cells), dtype=dtype, eager=True)
    return cells.cast(dtype, strict=False)
