"""Small pieces of wording that several topics share."""

import re


def counted(number: float, noun: str, plural: str | None = None) -> str:
    """As in "1 pair" and "1,200 pairs"."""
    return f"{number:,.0f} {noun if number == 1 else plural or noun + 's'}"


def short_keys(text: str) -> str:
    """Long keys cut to their start."""
    return re.sub(r"\b(0x[0-9a-f]{8})[0-9a-f]{32,}", r"\1…", text)
