"""Cutting the work that is due into runs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from warehouse.days import stretches
from warehouse.digest import digest
from warehouse.plan import Plan
from warehouse.steps import Domain


@dataclass(frozen=True)
class Due:
    """One market, or consecutive days. `key` is the same for as long as the same work is due on the same inputs."""

    domain: Domain
    partitions: tuple[str, ...]
    key: str


def runs_of(plan: Plan, also: Iterable[str] = ()) -> Iterator[Due]:
    """The runs that cover the partitions with work to do, and `also` these.

    The earliest comes first. Days depend only on earlier days, so that order does no work twice.
    """
    partitions = sorted({*also, *(partition for partition, state in plan.states.items() if state.todo)})
    for run in stretches(partitions) if plan.domain.by == "day" else zip(partitions):
        work = (unit.fingerprint for partition in run for unit in plan.states[partition].todo)
        inputs = (r.stem for each in (*run, plan.domain.market_of(run[0])) for r in plan.receipts[each])
        yield Due(plan.domain, run, digest(*run, *work, *inputs))
