"""Text from the data, made fit for people to read."""

import re

_STEERING = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def plain(text: object) -> str:
    """Text that cannot steer a terminal or reorder a line: control characters are spelt out."""
    return _STEERING.sub(lambda match: repr(match[0])[1:-1], str(text))
