"""Staleness: where each partition stands in its domain's chain, from the manifest alone."""

import hashlib
import json
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cache
from typing import Any, Literal

from warehouse.code import step_version
from warehouse.manifest import Failure, Fragment, Manifest, Receipt, Record, Verdict
from warehouse.settings import Settings
from warehouse.steps import Domain, Span, Step
from warehouse.tables.quality import REJECTED_ROWS

Period = tuple[date | None, date | None]
_PASSED = Verdict()


@dataclass(frozen=True)
class Unit:
    """What a step runs on: a partition, or one input's share of it."""

    partition: str
    input_id: str | None
    fingerprint: str

    @property
    def key(self) -> str:
        return f"{self.partition}/{self.input_id}" if self.input_id else self.partition


@dataclass
class Standing:
    """How far a partition has come. `waiting` means for an earlier day that its window or history needs."""

    state: Literal["done", "stale", "waiting", "held"] = "done"
    step: Step | None = None
    todo: list[Unit] = field(default_factory=list)
    verdict: Verdict = field(default_factory=lambda: _PASSED)
    facts: dict[str, Any] = field(default_factory=dict)


class Plan:
    """A snapshot: make a new one after the manifest changes."""

    def __init__(self, domain: Domain, manifest: Manifest, settings: Settings) -> None:
        self.domain, self.manifest, self.settings = domain, manifest, settings
        self._recipes: dict[tuple[str, str], str] = {}  # a step's code and settings, by step and market
        self._files: dict[str, dict[str, list[tuple[str | None, Fragment]]]] = defaultdict(dict)
        self._digests: dict[str, dict[str, str]] = defaultdict(dict)
        self.receipts: dict[str, list[Receipt]] = defaultdict(list)
        for _, receipt in sorted(manifest.inputs.items()):
            for file in receipt.files:
                self._note(receipt.id, file)
            for partition in {file.partition for file in receipt.files}:
                self.receipts[partition].append(receipt)
        found = {partition for table in domain.raw for partition in self._files[table]}
        if domain.by == "day":  # a day whose every row was rejected is a day to hold back
            found |= {
                p
                for p, [(_, file), *_] in self._files[REJECTED_ROWS.name].items()
                if file.folder_key == "day"
            }
        self.partitions = sorted(found)
        self._passing: dict[str, list[str]] = {}
        self.standings = self._walk()

    def _walk(self) -> dict[str, Standing]:
        standings = {partition: self._start(partition) for partition in self.partitions}
        for step in self.domain.chain:
            passing = self._passing[step.name] = [p for p, s in standings.items() if s.state == "done"]
            pending = [p for p, s in standings.items() if s.state in ("stale", "waiting")]
            made = []
            for partition in passing:
                standing = standings[partition]
                if pending and any(self._within(span, partition, pending) for span in step.reads.values()):
                    standing.state, standing.step = "waiting", step
                else:
                    made += self._judge(step, partition, standing)
            if step.kind != "publish":
                for input_id, file in made:
                    self._note(input_id, file, step)
        return standings

    def todo(self, step: Step) -> list[Unit]:
        return [
            unit for standing in self.standings.values() if standing.step == step for unit in standing.todo
        ]

    def params(self, step: Step, partition: str) -> dict[str, Any]:
        params = self.settings.params(self.domain.name, self.domain.market_of(partition))
        return params if step.settings is None else {name: params[name] for name in step.settings}

    def reads(self, step: Step, unit: Unit) -> dict[str, list[Fragment]]:
        return {
            table: [
                file
                for partition in self._spanned(step, span, unit.partition)
                for input_id, file in self._files[self._source(step, table)].get(partition, ())
                if unit.input_id in (None, input_id)
            ]
            for table, span in step.reads.items()
        }

    def period(self, step: Step, partition: str, facts: dict[str, Any]) -> Period:
        """The inclusive dates that an audit speaks of. A market's come from its gates."""
        if self.domain.by == "market":
            first, last = facts.get("first_day"), facts.get("last_day")
            return (date.fromisoformat(first), date.fromisoformat(last)) if first and last else (None, None)
        start = self._window_start(partition) if "window" in step.reads.values() else partition
        return date.fromisoformat(start), date.fromisoformat(partition)

    def publishable(self, partition: str) -> list[Fragment]:
        """The partition's raw files and all that its steps made of them."""
        sources = (*self.domain.raw, *(self._source(s, t) for s in self.domain.steps for t in s.writes))
        return [file for source in sources for _, file in self._files[source].get(partition, ())]

    def row_count(self, step: Step, table: str, partition: str) -> int:
        return sum(file.rows for _, file in self._files[self._source(step, table)].get(partition, ()))

    def unit_keys(self, step: Step) -> set[str]:
        return {Unit(p, i, "").key for p in self.partitions for i in self._input_ids(step, p)}

    def _start(self, partition: str) -> Standing:
        for receipt in self.receipts[partition] + self.receipts[self.domain.market_of(partition)]:
            if any(file.lost and file.partition in (partition, receipt.market) for file in receipt.files):
                reason = (
                    f"the stored copy of {receipt.name} is damaged or gone, so add or fetch that file again"
                )
                failure = Failure(expectation="raw files are intact", reason=reason)
                return Standing(
                    "held", self.domain.steps[0], verdict=Verdict(outcome="failed", failures=[failure])
                )
        return Standing()

    def _judge(self, step: Step, partition: str, standing: Standing) -> list[tuple[str | None, Fragment]]:
        """Move a partition past a step or stop it there. Returns the files that the step has made of it."""
        made: list[tuple[str | None, Fragment]] = []
        for input_id in self._input_ids(step, partition):
            unit = Unit(partition, input_id, self._fingerprint(step, partition, input_id, standing.facts))
            record: Record | None = self.manifest.records.get(step.name, {}).get(unit.key)
            if record is None or record.fingerprint != unit.fingerprint:
                standing.state, standing.step = "stale", step
                standing.todo.append(unit)
            elif record.verdict.outcome == "passed":
                standing.facts |= record.verdict.facts
                made += [(input_id, file) for file in record.files]
            else:
                standing.state = "stale" if standing.state == "stale" else "held"
                standing.step, standing.verdict = step, record.verdict
                standing.todo += [unit] if record.verdict.outcome == "crashed" else []
        return made

    def _input_ids(self, step: Step, partition: str) -> list[str | None]:
        if not step.per_input:
            return [None]
        return [r.id for r in self.receipts[partition] if any(file.table in step.reads for file in r.files)]

    def _fingerprint(self, step: Step, partition: str, input_id: str | None, facts: dict[str, Any]) -> str:
        if (key := (step.name, self.domain.market_of(partition))) not in self._recipes:
            params = json.dumps(self.params(step, partition), sort_keys=True)
            self._recipes[key] = f"{step.name} {step_version(step.kind, self.domain.name)} {params}"
        parts = [self._recipes[key], partition]
        if step.kind == "publish":
            parts += [file.path for file in self.publishable(partition)]
        elif input_id:
            reads = self.reads(step, Unit(partition, input_id, ""))
            parts += [file.digest for files in reads.values() for file in files]
        else:
            for table, span in step.reads.items():
                digests = self._digests[self._source(step, table)]
                parts += [table, *filter(None, map(digests.get, self._spanned(step, span, partition)))]
        if step.kind == "audit":
            parts.append(str(self.period(step, partition, facts)))
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]

    def _note(self, input_id: str | None, file: Fragment, step: Step | None = None) -> None:
        source = self._source(step, file.table) if step else file.table
        self._files[source].setdefault(file.partition, []).append((input_id, file))
        self._digests[source][file.partition] = self._digests[source].get(file.partition, "") + file.digest

    def _source(self, step: Step, table: str) -> str:
        writer = self.domain.writers.get((step, table))
        return f"{table}@{writer.name}" if writer else table

    def _spanned(self, step: Step, span: Span, partition: str) -> list[str]:
        if span == "market":
            return [self.domain.market_of(partition)]
        return [partition] if span == "partition" else self._within(span, partition, self._passing[step.name])

    def _within(self, span: Span, day: str, days: list[str]) -> list[str]:
        if span not in ("window", "history"):
            return []
        first = self._window_start(day) if span == "window" else ""
        return days[bisect_left(days, first) : bisect_right(days, day)]

    def _window_start(self, day: str) -> str:
        return _days_before(day, self.settings.mev.window_days - 1)


@cache
def _days_before(day: str, days: int) -> str:
    return str(date.fromisoformat(day) - timedelta(days))
