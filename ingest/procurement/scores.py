"""The `scores` KIND: a user's screens of firms or of tenders, one numeric column each."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import polars as pl

from ingest.procurement.roles import FIRM, known_firms
from ingest.source import Batch, Layout, Source
from ingest.table import IDENTIFIER, Role, find_roles, kept_in, read_table
from warehouse.errors import Refused
from warehouse.tables.anchors import SCORES

OF_FIRMS = (Role("firm", FIRM, aliases=("cnpj",)),)
OF_TENDERS = (Role("tender", IDENTIFIER), Role("item", IDENTIFIER, required=False))
ROLES = tuple(replace(role, required=False) for role in (*OF_FIRMS, *OF_TENDERS))


def read(source: Source) -> Iterator[Batch]:
    roles = OF_TENDERS if _scores_tenders(source) else OF_FIRMS
    known = {"firm": known_firms(source)}
    return kept_in(
        SCORES, read_table(source, roles, others="screens", known=known), partial(_long, source.name)
    )


def _scores_tenders(source: Source) -> bool:
    found = find_roles(source, ROLES)
    keys = [key for key in ("firm", "tender") if key in found]
    keys = [key for key in keys if source.values(key)] or keys
    if len(keys) != 1:
        cause = f"{source.name} must have one column that says what is scored: a firm or a tender."
        raise source.question(cause, *({key: found.get(key, "COLUMN")} for key in ("firm", "tender")))
    return keys == ["tender"]


def _long(file: str, rows: pl.DataFrame) -> pl.DataFrame:
    screens = [screen["name"] for screen in rows["screens"][0]]
    if not screens:
        raise Refused(
            f"{file} has no column of numbers beside the ids.\nGive each screen a column of scores."
        )
    if "frequent_loser" in screens:
        raise Refused(f'{file} has a column "frequent_loser", which is the built-in screen.\nRename it.')
    return rows.explode("screens").unnest("screens").rename({"name": "screen", "value": "score"})


LAYOUTS = (Layout("table", lambda source: True, read),)
