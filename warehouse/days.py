"""Stretches of days, and the gaps between them."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import groupby, pairwise


def stretches(days: Iterable[date | str]) -> Iterator[tuple[str, ...]]:
    """Sorted days, cut into runs of consecutive ones."""
    numbered = enumerate(map(str, days))
    for _, stretch in groupby(numbered, lambda pair: date.fromisoformat(pair[1]).toordinal() - pair[0]):
        yield tuple(day for _, day in stretch)


def gaps(days: Iterable[date]) -> Iterator[tuple[date, date]]:
    """The first and last day of each stretch that lies between sorted days."""
    for before, after in pairwise(days):
        if (after - before).days > 1:
            yield before + timedelta(1), after - timedelta(1)


def every_day(first: date, last: date) -> list[date]:
    return [first + timedelta(offset) for offset in range((last - first).days + 1)]
