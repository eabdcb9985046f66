"""Text from the data, made fit for people to read."""

import re
from bisect import bisect_left
from itertools import accumulate
from unicodedata import east_asian_width

_STEERING = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def plain(text: object) -> str:
    """Text that cannot steer a terminal or reorder a line: control characters are spelt out."""
    return _STEERING.sub(lambda match: repr(match[0])[1:-1], str(text))


def shortened(text: str, width: int) -> str:
    """Text cut to so many columns, of which a Chinese or Japanese character fills two."""
    ends = list(accumulate(2 if east_asian_width(character) in "WF" else 1 for character in text))
    return text if not ends or ends[-1] <= width else f"{text[: bisect_left(ends, width)]}…"
