"""Where one partition stands at each step. `status`, the catalog and Dagster all show this."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from warehouse.digest import digest
from warehouse.manifest import Failure, Verdict
from warehouse.steps import Step


class Unit(NamedTuple):
    """What a step runs on: a partition, or one input's share of it."""

    partition: str
    input_id: str | None
    fingerprint: str

    @property
    def key(self) -> str:
        return f"{self.partition}/{self.input_id}" if self.input_id else self.partition


@dataclass
class StepState:
    """One step on one partition.

    A `stale` step can run now. One that is `waiting` needs an earlier step or an earlier day to run first,
    and one that is `blocked` needs a step that has failed or crashed.
    """

    status: Literal["passed", "stale", "waiting", "failed", "crashed", "blocked"]
    verdict: Verdict | None = None
    units: list[Unit] = field(default_factory=list)
    todo: list[Unit] = field(default_factory=list)

    @property
    def has_passed(self) -> bool:
        return self.status == "passed"

    @property
    def is_pending(self) -> bool:
        return self.status in ("stale", "waiting")

    @property
    def is_stopped(self) -> bool:
        return self.status in ("failed", "crashed", "blocked")

    @property
    def failures(self) -> list[Failure]:
        return self.verdict.failures if self.verdict and self.is_stopped else []

    @property
    def fingerprint(self) -> str:
        fingerprints = [unit.fingerprint for unit in self.units]
        return fingerprints[0] if len(fingerprints) == 1 else digest(*fingerprints)

    def add(self, unit: Unit, verdict: Verdict | None) -> None:
        """Count a unit in, with its verdict if that is current. A unit that crashed is to be tried again."""
        self.units.append(unit)
        if verdict is None or verdict.outcome == "crashed":
            self.todo.append(unit)
        if verdict is None:
            self.status = "stale"
        elif self.has_passed:
            self.status, self.verdict = verdict.outcome, verdict


@dataclass
class PartitionState:
    """`facts` gathers what the gates have found out."""

    steps: dict[Step, StepState] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)

    @property
    def todo(self) -> list[Unit]:
        return [unit for state in self.steps.values() for unit in state.todo]

    @property
    def faults(self) -> dict[Step, StepState]:
        """The one gate or build that holds it back, or else the audits that crashed."""
        return {step: state for step, state in self.steps.items() if state.failures}

    @property
    def is_held_back(self) -> bool:
        return any(step.kind != "audit" for step in self.faults)

    @property
    def next_step(self) -> Step | None:
        return next((step for step, state in self.steps.items() if state.is_pending), None)

    def learn(self, facts: dict[str, Any]) -> None:
        """A later gate adds its notes to those of earlier ones, and replaces any other fact."""
        notes = [*self.facts.get("notes", ()), *(facts.get("notes") or ())]
        self.facts |= facts | {"notes": [note for note in notes if note]}
