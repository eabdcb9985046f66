"""Numbers as people write them. Each function gives null for a cell that it cannot read."""

import polars as pl

_CURRENCY = r"(?:[A-Z]{0,3}\p{Sc}|USD|EUR|BRL|GBP|JPY|CHF|CAD|AUD|CNY|INR|MXN|ETH)"
_GAPS = r"[\s'\x{2019}]"


def number(cells: pl.Series, decimal: str) -> pl.Series:
    """Finite floats, with "point" or "comma" as the decimal mark and the other between thousands."""
    mark, group = (r"\.", ",") if decimal == "point" else (",", r"\.")
    whole = rf"\d*|[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:{_GAPS}\d{{3}})+|(?:{group}\d\d)+{group}\d{{3}})"
    text = (
        pl.first()
        .str.normalize("NFKC")
        .str.replace("\N{MINUS SIGN}", "-", literal=True)
        .str.replace(rf"^([-+(]?)\s*{_CURRENCY}\s*|\s*{_CURRENCY}$", "${1}")
        .str.replace(r"^\((.*)\)$|^(.*)-$", "-${1}${2}")
    )
    digits = (
        pl.when(pl.first().str.contains(rf"^[-+]?(?:{whole})(?:{mark}\d*)?(?:[eE][-+]?\d+)?\s?%?$"))
        .then(pl.first().str.replace_all(rf"{group}|{_GAPS}|%", "").str.replace(mark, "."))
        .cast(pl.Float64, strict=False)
    )
    value = pl.when(pl.first().str.ends_with("%")).then(digits / 100).otherwise(digits)
    return finite(cells.to_frame().select(text).select(value).to_series())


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
