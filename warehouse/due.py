"""Which run to launch next. The CLI and the daemon's sensor both ask here."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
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


def next_due(plans: Sequence[Plan], tried: Collection[str] = ()) -> Due | None:
    """The earliest work not yet tried. Days only depend on earlier days, so one pass in order settles all."""
    for plan in plans:
        units = [unit for unit in plan.todo() if unit.partition not in tried]
        due = sorted({unit.partition for unit in units})
        if not due:
            continue
        run = next(stretches(due)) if plan.domain.by == "day" else (due[0],)
        fingerprints = "".join(unit.fingerprint for unit in units if unit.partition in run)
        return Due(plan.domain, run, hashlib.sha256(fingerprints.encode()).hexdigest()[:16])
    return None


def stretches(days: Iterable[date | str]) -> Iterator[tuple[str, ...]]:
    """Sorted days, cut into runs of consecutive ones."""
    numbered = enumerate(map(str, days))
    for _, stretch in groupby(numbered, lambda pair: date.fromisoformat(pair[1]).toordinal() - pair[0]):
        yield tuple(day for _, day in stretch)
