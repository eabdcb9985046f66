"""What a run costs before it has anything to work on."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Measured, Row, answer, bidaudit, command, made_once, repeated


def rows(folder: Path) -> Iterator[Row]:
    made_once(folder, write_day)
    home = folder / "home"

    def run() -> Measured:
        shutil.rmtree(home, ignore_errors=True)
        bidaudit(home, "add", "mev-bids", *folder.glob("bids-*"))
        bidaudit(home, "add", "mev-blocks", *folder.glob("blocks-*"))
        return bidaudit(home, "run")

    ours, stack = (
        repeated(run),
        repeated(partial(command, "-c", "import dagster, dbt.cli.main, great_expectations")),
    )
    agrees = answer(home, "select count(*) from quality.partitions where is_visible") == [1]
    yield Row("A one-day `run` on tiny input", "importing the stack", ours, stack, 1 / 1.5, agrees)


def write_day(folder: Path) -> None:
    from tests.support.pipeline import write_days

    write_days(folder, 1, slots_per_day=100)
