"""The marks that say which currency an amount is in."""

import re

import polars as pl
from babel.numbers import list_currencies

# A bare dollar or yen sign is taken for its commonest currency, which matters only beside another mark.
_SIGNS = {
    "USD": "$ US$", "BRL": "R$", "CAD": "C$", "AUD": "A$", "EUR": "€", "GBP": "£", "INR": "₹", "JPY": "¥ 円",
    "CNY": "元", "KRW": "₩ 원", "RUB": "₽", "UAH": "₴ грн", "CHF": "Fr. SFr.", "PLN": "zł", "CZK": "Kč", "HUF": "Ft",
    "RON": "lei", "kr": "kr kr.",
}  # fmt: skip
_CODES = {sign: code for code, signs in _SIGNS.items() for sign in signs.split()}
_WORDS = sorted({*list_currencies(), "ETH", *_CODES}, key=lambda word: (-len(word), word))
MARK = rf"(?:[A-Z]{{0,3}}\p{{Sc}}|{'|'.join(map(re.escape, _WORDS))})"


def as_codes(marks: pl.Series) -> pl.Series:
    """One spelling for each currency, which is its ISO code where that is known."""
    return marks.replace(_CODES).str.to_uppercase()


def marked_in(amounts: pl.Series) -> dict[str, str]:
    """The currencies that readable amounts are marked with, each with one such amount."""
    marked = amounts.filter(amounts.str.contains(r"[\pL\p{Sc}]")).unique(maintain_order=True)
    codes = as_codes(marked.str.normalize("NFKC").str.extract(f"({MARK})"))
    return {code: amount for code, amount in zip(codes, marked, strict=True) if code}
