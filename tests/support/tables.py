"""Writes small tables and reads them back through the table reader."""

import io
from typing import NamedTuple

import polars as pl
import xlsxwriter

from ingest.source import Rejected, Source
from ingest.table import BOOLEAN, DATE, IDENTIFIER, NUMBER, Role, read_table

ROLES = (
    Role("firm", IDENTIFIER, aliases=("cnpj",)),
    Role("won", BOOLEAN),
    Role("price", NUMBER, required=False),
    Role("date", DATE, required=False),
)


class Outcome(NamedTuple):
    kept: pl.DataFrame
    rejected: pl.DataFrame

    @property
    def rows(self):
        return self.kept.drop("line").rows()

    @property
    def reasons(self):
        return dict(self.rejected.select("line", "reason").rows()) if self.rejected.height else {}


def gather(batches):
    """The batches of the table reader, or of a layout, as two frames."""
    kept, rejected = [], []
    for batch in batches:
        rows = batch if isinstance(batch, pl.DataFrame) else batch.rows
        (rejected if isinstance(batch, Rejected) else kept).append(rows)
    return Outcome(*(pl.concat(frames) if frames else pl.DataFrame() for frames in (kept, rejected)))


def read(path, roles=ROLES, mapped=None, **options):
    return gather(read_table(Source(path, "market", mapped or {}), roles, **options))


def saved(folder, content, name="table.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def written(write):
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def workbook(**sheets):
    def write(buffer):
        with xlsxwriter.Workbook(buffer, {"default_date_format": "dd/mm/yyyy"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for index, row in enumerate(rows):
                    sheet.write_row(index, 1, row)

    return written(write)
