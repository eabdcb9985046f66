"""Receipts and verdicts as rows, for `quality.*`, `status` and the gates."""

import json
from collections import Counter
from typing import Any, NamedTuple

from warehouse.manifest import Receipt
from warehouse.plan import Plan
from warehouse.tables.quality import REJECTED_ROWS


class Tally(NamedTuple):
    read: int
    rejected: int


def tally(receipt: Receipt, partition: str | None = None) -> Tally:
    """An input's rows, in one partition or all. A row that fills several tables counts once."""
    rows: Counter[str] = Counter()
    for file in receipt.files:
        rows[file.table] += file.rows if partition in (None, file.partition) else 0
    rejected = rows.pop(REJECTED_ROWS.name, 0)
    return Tally(max(rows.values(), default=0) + rejected, rejected)


def input_row(receipt: Receipt) -> dict[str, Any]:
    rows = tally(receipt)
    return {
        "input_id": receipt.id,
        "market": receipt.market,
        "kind": receipt.kind,
        "file": receipt.name,
        "layout": receipt.layout,
        "sha256": receipt.sha256,
        "roles": json.dumps(receipt.roles, ensure_ascii=False),
        "partitions": sorted({file.partition for file in receipt.files}),
        "rows_read": rows.read,
        "rows_rejected": rows.rejected,
    }


def data_receipts(plan: Plan, partition: str) -> list[Receipt]:
    """The inputs that bring a partition rows, as opposed to labels or fetch outcomes."""
    tables = {REJECTED_ROWS.name, *plan.domain.raw}
    return [r for r in plan.receipts[partition] if any(file.table in tables for file in r.files)]


def partition_rows(plan: Plan) -> list[dict[str, Any]]:
    domain, rows = plan.domain, []
    editions = {receipt.edition for receipt in plan.manifest.inputs.values()}
    visible = plan.manifest.records.get(domain.publish.name, {})
    for partition, standing in plan.standings.items():
        if standing.state == "done":
            gap = domain.gap(partition, editions) if domain.gap else None
            gaps = (standing.facts.get("partial"), gap and gap.reason)
            reason = "; ".join(filter(None, gaps)) or None
            status, verdict = "partial" if reason else "published", "passed"
        elif standing.state == "held":
            status, verdict, reason = "held_back", standing.verdict.outcome, standing.verdict.reason
        else:
            status, verdict, reason = "pending", None, None
        receipts = data_receipts(plan, partition)
        tallies = [tally(receipt, partition) for receipt in receipts]
        read, rejected = sum(t.read for t in tallies), sum(t.rejected for t in tallies)
        duplicates = standing.facts.get("duplicates") or 0
        rows.append(
            {
                "domain": domain.name,
                "market": domain.market_of(partition),
                "partition": partition,
                "day": partition if domain.by == "day" else None,
                "status": status,
                "verdict": verdict,
                "step": standing.step and standing.step.name,
                "reason": reason,
                "is_visible": partition in visible,
                "coverage": standing.facts.get("coverage"),
                "rows_read": read,
                "rows_kept": read - rejected - duplicates,
                "rows_duplicate": duplicates,
                "rows_rejected": rejected,
                "input_ids": [receipt.id for receipt in receipts],
            }
        )
    return rows
