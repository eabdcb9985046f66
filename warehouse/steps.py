"""How a domain is declared: its steps, each with what it reads, runs and writes."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from warehouse.manifest import Fragment
from warehouse.table import Table, View
from warehouse.tables.quality import REJECTED_ROWS

Span = Literal["partition", "window", "history", "market"]

# The function that does each kind of step. It takes a task and returns a record for each of its units.
RUNNERS = {
    "gate": "expectations.judge:judge_task",
    "build": "assets.work.build:build",
    "audit": "assets.work.audit:audit",
}


@dataclass(frozen=True, eq=False)
class Step:
    """One piece of a domain's work on a partition.

    Each table in `reads` is taken over a span: the partition itself, the trailing window of days, all
    days up to it, or the market it belongs to. `settings` names those the step depends on (None for all).
    A step that is `per_input` runs once for each input of a partition and sees that input's rows alone.
    One that has an `as_input` sees all inputs together, runs only where it has rows to read, and what it writes
    counts as one input of that name. What a step that `stands_alone` writes is shown even if a later gate fails.
    `runs` names a gate, or a tuple of audits, as "module:NAME". It is imported only when the step is due.
    """

    name: str
    kind: Literal["gate", "build", "audit", "publish"]
    reads: dict[str, Span]
    writes: tuple[str, ...] = ()
    settings: tuple[str, ...] | None = ()
    per_input: bool = False
    as_input: str | None = None
    stands_alone: bool = False
    runs: str = ""


def same_partition(*tables: str) -> dict[str, Span]:
    return dict.fromkeys(tables, "partition")


def gate_step(name: str, runs: str, reads: dict[str, Span], settings: tuple[str, ...] = ()) -> Step:
    return Step(name, "gate", reads, settings=settings, runs=runs)


def raw_gate(name: str, runs: str, *tables: str) -> Step:
    return gate_step(name, runs, same_partition(*tables, "quality.rejected_rows"), ("max_share_rejected",))


def audit_step(name: str, runs: str, reads: dict[str, Span], *details: str) -> Step:
    """`details` are the tables that its audits write besides their findings."""
    return Step(name, "audit", reads, ("audits.results", "audits.provenance", *details), None, runs=runs)


class Gap(NamedTuple):
    """What a published partition still lacks. Fetching `days_around` days on each side of it too mends that."""

    reason: str
    days_around: int = 0


@dataclass(frozen=True)
class Domain:
    """A kind of market. Its partitions are those in which a `raw` table has rows.

    Gates and builds run in the order given, each only where all before it have passed. Audits follow them
    as siblings: one waits for another only if it reads a table that the other writes.

    `tables` holds whatever it declares in Python. `gap`, given a partition and all editions at hand,
    says what the partition still lacks.
    """

    name: str
    by: Literal["day", "market"]
    raw: tuple[str, ...]
    steps: tuple[Step, ...]
    tables: tuple[Table, ...] = ()
    views: tuple[View, ...] = ()
    gap: Callable[[str, Collection[str]], Gap | None] | None = None

    @cached_property
    def publish(self) -> Step:
        return Step(f"{self.name}_publish", "publish", {})

    @cached_property
    def chain(self) -> tuple[Step, ...]:
        """Every step, in an order in which they can run."""
        return (*sorted(self.steps, key=lambda step: step.kind == "audit"), self.publish)

    @cached_property
    def writers(self) -> dict[tuple[Step, str], Step]:
        """For each step and table that it reads or writes, the step whose rows it means. Raw tables have none.

        Several steps may write to one audit table. A reader gets the rows of the last one before it.
        """
        writers: dict[tuple[Step, str], Step] = {}
        latest: dict[str, Step] = {}
        for step in self.chain:
            latest |= dict.fromkeys(step.writes, step)
            writers |= {(step, t): latest[t] for t in (*step.reads, *step.writes) if t in latest}
        return writers

    @cached_property
    def inputs(self) -> list[str]:
        """The tables that its steps read and none of them writes. Some, such as labels, other domains read too."""
        return list(
            dict.fromkeys(t for step in self.chain for t in step.reads if (step, t) not in self.writers)
        )

    @cached_property
    def previous(self) -> dict[Step, Step | None]:
        """For each step, the last gate or build before it."""
        return {
            step: next((each for each in self.chain[:place][::-1] if each.kind != "audit"), None)
            for place, step in enumerate(self.chain)
        }

    @cached_property
    def needs(self) -> dict[Step, list[Step]]:
        """For each step, those that must have run before it. Publishing waits for all of them."""
        needs = {
            step: list(
                filter(None, [self.previous[step], *(self.writers.get((step, t)) for t in step.reads)])
            )
            for step in self.steps
        }
        return needs | {self.publish: list(self.steps)}

    def partitions_among(self, raw_files: Iterable[Fragment]) -> set[str]:
        """A day whose every row was rejected counts too, since it is a day to hold back."""
        return {
            file.partition
            for file in raw_files
            if file.table in self.raw
            or (file.table == REJECTED_ROWS.name and file.folder_key == self.by == "day")
        }

    def market_of(self, partition: str) -> str:
        return self.name if self.by == "day" else partition
