"""The `scores` KIND: a user's screens, one numeric column each."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from ingest.source import Batch, Layout, Source
from ingest.table import IDENTIFIER, Role, kept_in, read_table
from warehouse.errors import Refused
from warehouse.tables.anchors import SCORES

ROLES = (Role("firm", IDENTIFIER, aliases=("cnpj",)),)


def read(source: Source) -> Iterator[Batch]:
    return kept_in(SCORES, read_table(source, ROLES, others="screens"), partial(_long, source.path.name))


def _long(file: str, rows: pl.DataFrame) -> pl.DataFrame:
    screens = [screen["name"] for screen in rows["screens"][0]]
    if not screens:
        raise Refused(
            f"{file} has no column of numbers beside the firm.\nGive each screen a column of scores."
        )
    if "frequent_loser" in screens:
        raise Refused(f'{file} has a column "frequent_loser", which is the built-in screen.\nRename it.')
    return rows.explode("screens").unnest("screens").rename({"name": "screen", "value": "score"})


LAYOUTS = (Layout("table", lambda source: True, read),)
