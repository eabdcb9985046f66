"""Reading OCDS fields as publishers really fill them: absent, null, or of another type."""

import math
from datetime import date
from typing import Any

Json = dict[str, Any]


def at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def listed(value: Any) -> list[Any]:
    """An array's members. Some publishers write a lone member in its place."""
    return value if isinstance(value, list) else [value]


def objects(value: Any, *path: str) -> list[Json]:
    return [each for each in listed(at(value, *path)) if isinstance(each, dict)]


def text(value: Any, *path: str) -> str | None:
    """A scalar as text, so that 86075 and "86075" are one identifier."""
    value = at(value, *path)
    return None if value is None or isinstance(value, dict | list) else str(value).strip() or None


def day(value: Any, *path: str) -> date | None:
    """The day as the publisher wrote it, in the publisher's own time zone."""
    try:
        return date.fromisoformat((text(value, *path) or "")[:10])
    except ValueError:
        return None


def amount(holder: Any) -> float | None:
    """The holder's `value.amount`. Zero and below are placeholders."""
    try:
        number = float(text(holder, "value", "amount") or "")
    except ValueError:
        return None
    return number if 0 < number < math.inf else None
