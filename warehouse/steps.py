"""How a domain is declared: a chain of steps, each with what it reads and writes."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from warehouse.table import Table, View

Span = Literal["partition", "window", "history", "market"]


@dataclass(frozen=True, eq=False)
class Step:
    """One link of a domain's chain. It runs on a partition only when all earlier links have passed there.

    Each table in `reads` is taken over a span: the partition itself, the trailing window of days, all
    days up to it, or the market it belongs to. `settings` names those the step depends on (None for all).
    A step that is `per_input` runs once for each input of a partition and sees that input's rows alone.
    """

    name: str
    kind: Literal["gate", "build", "audit", "publish"]
    reads: dict[str, Span]
    writes: tuple[str, ...] = ()
    settings: tuple[str, ...] | None = ()
    per_input: bool = False


def own(*tables: str) -> dict[str, Span]:
    return dict.fromkeys(tables, "partition")


def raw_gate(name: str, *tables: str) -> Step:
    return Step(name, "gate", own(*tables, "quality.rejected_rows"), settings=("max_share_rejected",))


def audit_step(name: str, reads: dict[str, Span], *details: str) -> Step:
    return Step(name, "audit", reads, ("audits.results", "audits.provenance", *details), settings=None)


@dataclass(frozen=True)
class Domain:
    """A kind of market. Its partitions are those in which a `raw` table has rows.

    `tables` holds whatever it declares in Python. `gap`, given a partition and all editions at hand,
    says what the partition still lacks.
    """

    name: str
    by: Literal["day", "market"]
    raw: tuple[str, ...]
    steps: tuple[Step, ...]
    tables: tuple[Table, ...] = ()
    views: tuple[View, ...] = ()
    gap: Callable[[str, Collection[str]], str | None] | None = None

    @cached_property
    def publish(self) -> Step:
        """The last link of every chain."""
        return Step(f"{self.name}_publish", "publish", {})

    @property
    def chain(self) -> tuple[Step, ...]:
        return (*self.steps, self.publish)

    @cached_property
    def sources(self) -> dict[tuple[str, str], str]:
        """What each step means by each table. Several write to an audit table: it means the nearest one's rows."""
        sources: dict[tuple[str, str], str] = {}
        writers: dict[str, str] = {}
        for step in self.steps:
            writers |= {table: f"{table}@{step.name}" for table in step.writes}
            sources |= {(step.name, t): writers.get(t, t) for t in (*step.reads, *step.writes)}
        return sources

    def market_of(self, partition: str) -> str:
        return self.name if self.by == "day" else partition
