"""Staleness: where each partition stands in its domain's steps, from the manifest alone."""

import json
from bisect import bisect_left, bisect_right
from collections import defaultdict
from datetime import date, timedelta
from functools import cache
from typing import Any

from warehouse.digest import digest
from warehouse.manifest import Failure, Fragment, Manifest, Receipt, Verdict
from warehouse.settings import Settings
from warehouse.states import PartitionState, StepState, Unit
from warehouse.steps import Domain, Span, Step
from warehouse.tables.quality import REJECTED_ROWS
from warehouse.versions import step_version

Period = tuple[date | None, date | None]
Source = tuple[Step | None, str]  # a table, and the step that wrote these rows of it; None for raw rows


class Plan:
    """A snapshot: make a new one after the manifest changes."""

    def __init__(self, domain: Domain, manifest: Manifest, settings: Settings) -> None:
        self.domain, self.manifest, self.settings = domain, manifest, settings
        self._recipes: dict[tuple[Step, str], str] = {}  # a step's code and settings, by step and market
        self._files: dict[Source, dict[str, list[tuple[str | None, Fragment]]]] = defaultdict(dict)
        self._digests: dict[Source, dict[str, str]] = defaultdict(dict)
        self._sound: dict[Step, list[str]] = {}  # the partitions that passed the gates and builds before it
        self.receipts: dict[str, list[Receipt]] = defaultdict(list)
        for _, receipt in sorted(manifest.inputs.items()):
            for file in receipt.files:
                self._note(None, receipt.id, file)
            for partition in {file.partition for file in receipt.files}:
                self.receipts[partition].append(receipt)
        raw_files = (file for receipt in manifest.inputs.values() for file in receipt.files)
        self.states = {
            partition: PartitionState() for partition in sorted(domain.partitions_among(raw_files))
        }
        for step in domain.chain:
            self._judge_all(step)

    def todo(self, step: Step) -> list[Unit]:
        return [unit for state in self.states.values() for unit in state.steps[step].todo]

    def data_receipts(self, partition: str) -> list[Receipt]:
        """The inputs that bring a partition rows, as opposed to labels or fetch outcomes."""
        tables = {REJECTED_ROWS.name, *self.domain.raw}
        return [r for r in self.receipts[partition] if any(file.table in tables for file in r.files)]

    def params(self, step: Step, partition: str) -> dict[str, Any]:
        params = self.settings.params(self.domain.name, self.domain.market_of(partition))
        return params if step.settings is None else {name: params[name] for name in step.settings}

    def reads(self, step: Step, partition: str, input_id: str | None) -> dict[str, list[Fragment]]:
        return {
            table: [
                file
                for spanned in self._spanned(step, span, partition)
                for of_input, file in self._files[self._source(step, table)].get(spanned, ())
                if not step.per_input or of_input == input_id
            ]
            for table, span in step.reads.items()
        }

    def period(self, step: Step, partition: str) -> Period:
        """The inclusive dates that an audit speaks of. A market's come from its gates."""
        if self.domain.by == "market":
            facts = self.states[partition].facts
            first, last = facts.get("first_day"), facts.get("last_day")
            return (date.fromisoformat(first), date.fromisoformat(last)) if first and last else (None, None)
        start = self._window_start(partition) if "window" in step.reads.values() else partition
        return date.fromisoformat(start), date.fromisoformat(partition)

    def files(self, writer: Step | None, table: str, partition: str) -> list[Fragment]:
        """The current files that a step wrote to a table, or with None, those that inputs brought."""
        return [file for _, file in self._files[writer, table].get(partition, ())]

    def publishable(self, partition: str) -> list[Fragment]:
        """The partition's raw files and all that its steps made of them."""
        raw = ((None, table) for table in self.domain.raw)
        made = ((step, table) for step in self.domain.steps for table in step.writes)
        return [file for source in (*raw, *made) for file in self.files(*source, partition)]

    def _judge_all(self, step: Step) -> None:
        previous = self.domain.previous[step]
        self._sound[step] = [
            p for p, s in self.states.items() if not previous or s.steps[previous].has_passed
        ]
        needed = self.domain.needs[step]
        unsettled = [p for p, s in self.states.items() if any(s.steps[each].is_pending for each in needed)]
        # An audit that crashed keeps nothing else from being published.
        vital = [each for each in needed if step.kind != "publish" or each.kind != "audit"]
        for partition, state in self.states.items():
            if previous is None and (damage := self._damage(partition)):
                state.steps[step] = StepState("failed", verdict=damage)
            elif any(state.steps[each].is_stopped for each in vital):
                state.steps[step] = StepState("blocked")
            elif unsettled and any(
                self._within(span, partition, unsettled) for span in ("partition", *step.reads.values())
            ):
                state.steps[step] = StepState("waiting")
            else:
                state.steps[step] = self._judge(step, partition, state)

    def _damage(self, partition: str) -> Verdict | None:
        for receipt in self.receipts[partition] + self.receipts[self.domain.market_of(partition)]:
            if any(file.lost and file.partition in (partition, receipt.market) for file in receipt.files):
                failure = Failure(
                    expectation="raw files are intact",
                    reason=f"the stored copy of {receipt.name} is damaged or gone",
                    cure="add or fetch that file again",
                )
                return Verdict(outcome="failed", failures=[failure])
        return None

    def _judge(self, step: Step, partition: str, state: PartitionState) -> StepState:
        """Compare each unit's record with its fingerprint, and take note of what the current ones made."""
        found, records = StepState("passed"), self.manifest.records.get(step.name, {})
        for input_id in self._input_ids(step, partition):
            unit = Unit(partition, input_id, self._fingerprint(step, partition, input_id))
            record = records.get(unit.key)
            if record is None or record.fingerprint != unit.fingerprint:
                found.add(unit, None)
                continue
            found.add(unit, record.verdict)
            state.learn(record.verdict.facts)
            for file in record.files if step.kind != "publish" else ():
                self._note(step, input_id, file)
        return found

    def _input_ids(self, step: Step, partition: str) -> list[str | None]:
        if not (step.per_input or step.as_input):
            return [None]
        read = (self._files[self._source(step, table)].get(partition, ()) for table in step.reads)
        found = dict.fromkeys(input_id for files in read for input_id, _ in files)
        return [step.as_input] if found and step.as_input else list(found)

    def _fingerprint(self, step: Step, partition: str, input_id: str | None) -> str:
        if (key := (step, self.domain.market_of(partition))) not in self._recipes:
            params = json.dumps(self.params(step, partition), sort_keys=True)
            self._recipes[key] = f"{step.name} {step_version(step)} {params}"
        parts = [self._recipes[key], partition]
        if step.kind == "publish":
            parts += [file.path for file in self.publishable(partition)]
        elif step.per_input:
            parts += [
                file.digest for files in self.reads(step, partition, input_id).values() for file in files
            ]
        else:
            for table, span in step.reads.items():
                digests = self._digests[self._source(step, table)]
                parts += [table, *filter(None, map(digests.get, self._spanned(step, span, partition)))]
        if step.kind == "audit":
            parts.append(str(self.period(step, partition)))
        return digest(*parts)

    def _note(self, writer: Step | None, input_id: str | None, file: Fragment) -> None:
        source = writer, file.table
        self._files[source].setdefault(file.partition, []).append((input_id, file))
        self._digests[source][file.partition] = self._digests[source].get(file.partition, "") + file.digest

    def _source(self, step: Step, table: str) -> Source:
        return self.domain.writers.get((step, table)), table

    def _spanned(self, step: Step, span: Span, partition: str) -> list[str]:
        if span == "market":
            return [self.domain.market_of(partition)]
        return self._within(span, partition, self._sound[step])

    def _within(self, span: Span, partition: str, among: list[str]) -> list[str]:
        """Those of the sorted partitions that lie in a span which ends at this one."""
        first = self._window_start(partition) if span == "window" else "" if span == "history" else partition
        return among[bisect_left(among, first) : bisect_right(among, partition)]

    def _window_start(self, day: str) -> str:
        return _days_before(day, self.settings.mev.window_days - 1)


@cache
def _days_before(day: str, days: int) -> str:
    return str(date.fromisoformat(day) - timedelta(days))
