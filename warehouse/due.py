"""Which run to launch next. The CLI and the daemon's sensor both ask here."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from warehouse.plan import Plan
from warehouse.steps import Domain


@dataclass(frozen=True)
class Due:
    """One market, or consecutive days. `key` is the same for as long as the same work is due."""

    domain: Domain
    partitions: tuple[str, ...]
    key: str


def all_due(plans: Sequence[Plan]) -> Iterator[Due]:
    """Earliest first. Days depend only on earlier days, so that order does no work twice."""
    for plan in plans:
        partitions = [partition for partition, standing in plan.standings.items() if standing.todo]
        for run in stretches(partitions) if plan.domain.by == "day" else zip(partitions):
            fingerprints = "".join(unit.fingerprint for p in run for unit in plan.standings[p].todo)
            yield Due(plan.domain, run, hashlib.sha256(fingerprints.encode()).hexdigest()[:16])


def stretches(days: Iterable[date | str]) -> Iterator[tuple[str, ...]]:
    """Sorted days, cut into runs of consecutive ones."""
    numbered = enumerate(map(str, days))
    for _, stretch in groupby(numbered, lambda pair: date.fromisoformat(pair[1]).toordinal() - pair[0]):
        yield tuple(day for _, day in stretch)
