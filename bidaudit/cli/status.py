"""`bidaudit status`"""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby, pairwise
from typing import Any

import click

from bidaudit.cli.common import aligned, shared_options, warehouse
from warehouse.manifest import Manifest
from warehouse.quality import partition_rows, tally
from warehouse.workspace import Workspace

Row = dict[str, Any]


@click.command()
@shared_options
def status() -> None:
    """Show coverage, gaps and held-back partitions, and how to mend each.

    \b
    bidaudit status
    """
    workspace = Workspace(warehouse().home)
    with workspace.read():
        plans = workspace.plans()
    manifest = plans[0].manifest
    rows = [row for plan in plans for row in partition_rows(plan)]
    lines = [f"Workspace {workspace.home}{' (simulated data)' if manifest.simulated else ''}"]
    for market, group in groupby(rows, lambda row: row["market"]):
        of_market = list(group)
        lines += ["", f"{market}: {_summary(of_market)}"]
        lines += [f"  {line}" for line in aligned(_needs(of_market))]
    if inputs := list(_inputs(manifest)):
        lines += ["", "Inputs", *(f"  {line}" for line in aligned(inputs, right=[False] * 4 + [True] * 2))]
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
    """What is amiss, with the command that mends it. Neighbouring days with the same need share a line."""
    for (state, reason), group in groupby(rows, lambda row: (row["status"], row["reason"])):
        same = list(group)
        first, last = same[0]["partition"], same[-1]["partition"]
        if state != "published":
            yield _span(first, last), state.replace("_", " "), reason or "it is stale"
            yield "", "", f"Mend it with:  {_cure(same[0], first, last)}"
    days = [date.fromisoformat(row["day"]) for row in rows if row["day"]]
    for before, after in pairwise(days):
        if (start := before + timedelta(1)) <= (end := after - timedelta(1)):
            yield (
                _span(str(start), str(end)),
                "missing",
                f"Mend it with:  bidaudit update --from {start} --to {end}",
            )


def _cure(row: Row, first: str, last: str) -> str:
    if row["status"] == "pending":
        return "bidaudit run"
    if row["verdict"] == "crashed":
        return "bidaudit run --verbose"
    if row["status"] == "held_back":
        return (
            f"bidaudit remove ID, for the faulty one of {', '.join(row['input_ids'])}; then add a sound copy"
        )
    if row["day"] is None:
        return "bidaudit add, with what it lacks"
    margin = timedelta(1 if "edges" in row["reason"] else 0)
    return f"bidaudit update --from {date.fromisoformat(first) - margin} --to {date.fromisoformat(last) + margin}"


def _inputs(manifest: Manifest) -> Iterator[tuple[str, ...]]:
    for receipt in sorted(manifest.inputs.values(), key=lambda r: (r.market, r.kind, r.name)):
        rows = tally(receipt)
        rejected = f"{rows.rejected:,} rejected" if rows.rejected else ""
        yield receipt.id, receipt.market, receipt.kind, receipt.name, f"{rows.read:,} rows", rejected


def _span(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"
