"""What a long history costs, on small days, where nothing hides it."""

import os
import shutil
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from benchmarks.measure import Measured, Row, answer, bidaudit, command, made_once, repeated, together

FIRST = date(2025, 1, 1)
SLOTS_PER_DAY = 100


def rows(folder: Path) -> Iterator[Row]:
    made_once(folder, write_year)
    day_30, day_365 = (repeated(partial(_add_day, folder, number)) for number in (30, 365))
    year = folder / "after-365"
    is_whole = answer(year, "select count(*) from quality.partitions where is_visible") == [365]
    yield Row("Adding day 365", "adding day 30", day_365, day_30, 1 / 1.2, is_whole)

    imports = repeated(partial(command, "-c", "import duckdb, polars"), 10)
    day = FIRST + timedelta(200)
    bids = len((folder / f"bids-{day}.csv").read_text().splitlines()) - 1
    for work, words, expected in (
        ("`run` with nothing stale", ["run"], str(FIRST + timedelta(364))),
        ("`status`", ["status"], f"{FIRST} to {FIRST + timedelta(364)}"),
        ("`sql` of one day", ["sql", f"select count(*) from raw.mev_bids where day = '{day}'"], f" {bids}\n"),
    ):
        ours = repeated(partial(bidaudit, year, *words), 10)
        agrees = expected in ours.result
        yield Row(
            f"{work}, in a year's warehouse", "importing DuckDB and Polars", ours, imports, 1 / 2, agrees
        )


def write_year(folder: Path) -> None:
    """A year of days as files, and workspaces that hold the first 29 and the first 364 of them."""
    from bidaudit import open_workspace
    from tests.support.pipeline import write_days

    days = list(write_days(folder, 365, first=FIRST, slots_per_day=SLOTS_PER_DAY).values())
    warehouse = open_workspace(folder / "growing")
    for number in (30, 365):
        for kind, files in zip(
            ("mev-bids", "mev-blocks"), zip(*days[: number - 1], strict=True), strict=True
        ):
            warehouse.add_all(kind, files)
        warehouse.run()
        shutil.copytree(warehouse.home, folder / f"before-{number}")


def _add_day(folder: Path, number: int) -> Measured:
    """Both adds and the run."""
    home, day = folder / f"after-{number}", FIRST + timedelta(number - 1)
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(folder / f"before-{number}", home)
    bidaudit(home, "run")  # This settles the copy.
    os.sync()  # Otherwise the first fsync would pay for writing that copy out.
    return together(
        bidaudit(home, "add", "mev-bids", folder / f"bids-{day}.csv"),
        bidaudit(home, "add", "mev-blocks", folder / f"blocks-{day}.parquet"),
        bidaudit(home, "run"),
    )
