"""What a long history and the start-up of the stack cost, on small days, where nothing hides them."""

import os
import shutil
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from benchmarks.measure import Measured, Row, bidaudit, command, made_once, together

FIRST = date(2025, 1, 1)
SLOTS_PER_DAY = 100
REPEATS = 3


def rows(folder: Path) -> Iterator[Row]:
    made_once(folder, write_year)
    day_1, day_30, day_365 = (
        min(_add_day(folder, number) for _ in range(REPEATS)) for number in (1, 30, 365)
    )
    year = folder / "after-365"
    published = "select count(*) from quality.partitions where is_visible"
    is_whole = bidaudit(year, "sql", published, "--format", "csv").result.split()[1] == "365"
    yield Row("Adding day 365", "adding day 30", day_365, day_30, 1 / 1.2, is_whole)

    stack = command("-c", "import dagster_dbt, dbt.cli.main, great_expectations", repeats=REPEATS)
    yield Row("A one-day run on tiny input", "importing the stack", day_1.result, stack, 1 / 3, True)

    imports = command("-c", "import duckdb, polars", repeats=10)
    one_day = f"select count(*), sum(value_wei) from mev.bids where day = '{FIRST + timedelta(200)}'"
    for work, words in (
        ("`run` with nothing stale", ["run"]),
        ("`status`", ["status"]),
        ("`sql` of one day", ["sql", one_day]),
    ):
        ours = bidaudit(year, *words, repeats=10)
        yield Row(f"{work}, in a year's warehouse", "importing DuckDB and Polars", ours, imports, 1 / 2, True)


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
    """Both adds and the run. Its result is the run alone."""
    home, day = folder / f"after-{number}", FIRST + timedelta(number - 1)
    shutil.rmtree(home, ignore_errors=True)
    if number > 1:
        shutil.copytree(folder / f"before-{number}", home)
        bidaudit(home, "run")  # settles the copy
        os.sync()  # or the first fsync would pay for writing that copy out
    adds = [
        bidaudit(home, "add", "mev-bids", folder / f"bids-{day}.csv"),
        bidaudit(home, "add", "mev-blocks", folder / f"blocks-{day}.parquet"),
    ]
    run = bidaudit(home, "run")
    return together(*adds, run)._replace(result=run)
