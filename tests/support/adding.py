"""Adds small files as a user does, and reads back what was stored without running the pipeline."""

import shlex

import polars as pl
from click.testing import CliRunner

from bidaudit.cli import main
from tests.support.tables import saved
from warehouse.workspace import Workspace


class Desk:
    """A folder of files beside a workspace, whose market is `m`."""

    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"

    def add(self, content, options="", *, kind="tenders", name="table.csv"):
        path = saved(self.folder, content, name)
        return self.type(
            shlex.join(["bidaudit", "add", kind, str(path), "--market", "m", "--home", str(self.home)])
            + f" {options}"
        )

    def type(self, command):
        return CliRunner().invoke(main, shlex.split(command)[1:], catch_exceptions=False)

    def follow(self, refusal, cure):
        """Type the one command of a refusal that holds the cure, exactly as it was printed."""
        assert refusal.exit_code == 1, refusal.output
        [command] = [
            line for line in refusal.stderr.splitlines() if line.startswith("  bidaudit") and cure in line
        ]
        result = self.type(command)
        assert result.exit_code == 0, result.output
        return result

    def stored(self, table="raw.tenders"):
        inputs = Workspace(self.home).manifest().inputs.values()
        files = [self.home / file.path for receipt in inputs for file in receipt.files if file.table == table]
        return pl.concat(map(pl.read_parquet, files)) if files else pl.DataFrame()

    def bids(self, *columns):
        """These columns of the rows that count as bids, in order."""
        return self.stored().filter(pl.col("set_aside").is_null()).select(columns).sort(columns).rows()

    def winners(self):
        return [(tender, firm) for tender, firm, won in self.bids("tender", "firm", "won") if won]
