"""Which run to launch next. The CLI and the daemon's sensor both ask here."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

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
        run = due[:1]
        if plan.domain.by == "day":
            first = date.fromisoformat(due[0])
            run = [day for offset, day in enumerate(due) if (date.fromisoformat(day) - first).days == offset]
        fingerprints = "".join(unit.fingerprint for unit in units if unit.partition in run)
        return Due(plan.domain, tuple(run), hashlib.sha256(fingerprints.encode()).hexdigest()[:16])
    return None
