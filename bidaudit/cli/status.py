"""`bidaudit status`"""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby, pairwise
from typing import Any

import click

from bidaudit.cli.common import aligned, shared_options, warehouse
from ingest.kinds import KINDS
from warehouse.manifest import Manifest
from warehouse.quality import partition_rows, tally
from warehouse.workspace import Workspace

Row = dict[str, Any]
EDITIONS_SHOWN = 20


@click.command()
@shared_options
def status() -> None:
    """Show coverage, gaps and held-back partitions, and how to mend each.

    \b
    bidaudit status
    """
    workspace = Workspace(warehouse().home)
    workspace.read().close()
    plans = workspace.plans()
    manifest = plans[0].manifest
    rows = [row for plan in plans for row in partition_rows(plan)]
    lines = [f"Workspace {workspace.home}{' (simulated data)' if manifest.simulated else ''}"]
    for market, group in groupby(rows, lambda row: row["market"]):
        of_market = list(group)
        lines += ["", f"{market}: {_summary(of_market)}"]
        lines += [f"  {line}" for line in aligned(_needs(of_market))]
    lines += ["", "Inputs", *(f"  {line}" for line in _inputs(manifest))]
    lines += ["", f"Query it with:  bidaudit sql QUERY    or    duckdb -readonly '{workspace.catalog}'"]
    click.echo("\n".join(lines))


def _summary(rows: list[Row]) -> str:
    if rows[0]["day"] is None:
        return f"{rows[0]['domain']}, {rows[0]['rows_kept']:,} rows, {rows[0]['status'].replace('_', ' ')}"
    counts = Counter(row["status"].replace("_", " ") for row in rows)
    return f"{_span(rows[0]['day'], rows[-1]['day'])}; days " + ", ".join(
        f"{s} {n}" for s, n in counts.items()
    )


def _needs(rows: list[Row]) -> Iterator[tuple[str, str, str]]:
    """What is amiss, with the command that mends it. A stretch of days in one state shares that command."""
    for state, group in groupby(
        rows, lambda row: (row["status"], row["status"] == "held_back" and row["partition"])
    ):
        same = list(group)
        if state[0] == "published":
            continue
        for reason, days_alike in groupby(same, lambda row: row["reason"]):
            partitions = [row["partition"] for row in days_alike]
            yield _span(partitions[0], partitions[-1]), state[0].replace("_", " "), reason or "it is stale"
        yield "", "", f"Mend it with:  {_cure(same[0], same[-1])}"
    days = [date.fromisoformat(row["day"]) for row in rows if row["day"]]
    for before, after in pairwise(days):
        if (start := before + timedelta(1)) <= (end := after - timedelta(1)):
            yield (
                _span(str(start), str(end)),
                "missing",
                f"Mend it with:  bidaudit update --from {start} --to {end}",
            )


def _cure(first: Row, last: Row) -> str:
    if first["status"] == "pending":
        return "bidaudit run"
    if first["verdict"] == "crashed":
        return "bidaudit run --verbose"
    if first["status"] == "held_back":
        return f"bidaudit remove ID, for the faulty one of {', '.join(first['input_ids'])}; then add a sound copy"
    if first["day"] is None:
        return "bidaudit add, with what it lacks"
    start, end = (
        date.fromisoformat(row["day"]) + timedelta(margin if "edges" in row["reason"] else 0)
        for row, margin in ((first, -1), (last, 1))
    )
    return f"bidaudit update --from {start} --to {end}"


def _inputs(manifest: Manifest) -> list[str]:
    """All of the user's own files, but only the latest of the sources' days and months, which run to thousands."""
    receipts = sorted((r for r in manifest.inputs.values() if r.kind in KINDS), key=lambda r: r.name)
    older = {r.id for r in [r for r in receipts if r.edition != r.id][:-EDITIONS_SHOWN]}
    rows = []
    for receipt in sorted((r for r in receipts if r.id not in older), key=lambda r: (r.market, r.kind)):
        read, rejected = tally(receipt)
        counts = f"{read:,} rows", f"{rejected:,} rejected" if rejected else ""
        rows.append((receipt.id, receipt.market, receipt.kind, receipt.name, *counts))
    more = [f'and {len(older):,} earlier ones:  bidaudit sql "from quality.inputs"'] if older else []
    return aligned(rows, right=[False] * 4 + [True] * 2) + more


def _span(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"
