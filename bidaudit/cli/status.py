"""`bidaudit status`"""

import json
import shlex
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby, pairwise
from typing import Any

import click

from bidaudit.cli.common import aligned, shared_options, warehouse
from warehouse.catalog import CATALOG
from warehouse.duck import Connection

Row = dict[str, Any]
INPUTS_SHOWN = 20


@click.command()
@shared_options
def status() -> None:
    """Show coverage, gaps and held-back partitions, and how to mend each.

    \b
    bidaudit status
    """
    workspace = warehouse()
    with workspace.connect() as con:
        rows = _rows(con, "from quality.partitions order by domain != 'mev', market, partition")
        [about] = _rows(con, "from quality.workspace")
        inputs = _inputs(con)
    lines = [f"Workspace {workspace.home}{' (simulated data)' if about['is_simulated'] else ''}"]
    for market, group in groupby(rows, lambda row: row["market"]):
        of_market = list(group)
        lines += ["", f"{market}: {_summary(of_market)}"]
        lines += [f"  {line}" for line in aligned(_needs(of_market))]
    lines += ["", "Inputs", *(f"  {line}" for line in inputs)]
    lines += [
        "",
        f"Query it with:  bidaudit sql QUERY    or    duckdb -readonly {shlex.quote(str(workspace.home / CATALOG))}",
    ]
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


def _inputs(con: Connection) -> list[str]:
    """Each market's latest few of each layout, since daily files run to thousands."""
    inputs = con.execute(
        f"""
        select input_id, market, kind, file, rows_read, rows_rejected, count(*) over () from quality.inputs
        where kind != 'mev-fetches'
        qualify row_number() over (partition by market, kind, layout order by file desc) <= {INPUTS_SHOWN}
        order by market, kind, file
        """
    ).fetchall()
    rows = [(*about, f"{read:,} rows", f"{bad:,} rejected" if bad else "") for *about, read, bad, _ in inputs]
    older = inputs[0][-1] - len(inputs) if inputs else 0
    more = [f'and {older:,} more:  bidaudit sql "from quality.inputs"'] if older else []
    return aligned(rows, right=[False] * 4 + [True] * 2) + more


def _rows(con: Connection, query: str) -> list[Row]:
    return [json.loads(row) for (row,) in con.execute(f"select to_json(row) from ({query}) row").fetchall()]


def _span(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"
