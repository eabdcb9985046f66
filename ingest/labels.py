"""The `labels` KIND: who runs each builder key or bidder."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from ingest.source import Batch, Layout, Source
from ingest.table import DATE, END_DATE, IDENTIFIER, Role, kept_in, read_table
from warehouse.tables.labels import LABELS

ROLES = (
    Role("bidder", IDENTIFIER, aliases=("builder_pubkey", "pubkey", "key")),
    Role("operator", replace(IDENTIFIER, merges=True), aliases=("builder_name", "name", "label")),
    Role("valid_from", DATE, required=False),
    Role("valid_to", END_DATE, required=False),
)


def read(source: Source) -> Iterator[Batch]:
    checks = {"valid_to is before valid_from": pl.col("valid_to") < pl.col("valid_from")}
    return kept_in(LABELS, read_table(source, ROLES, checks=checks), with_lower_case_keys)


def with_lower_case_keys(rows: pl.DataFrame) -> pl.DataFrame:
    """A hex key is the same in either case. Any other bidder is matched as it was written."""
    bidder = pl.col("bidder")
    is_key = bidder.str.contains("^0[xX][0-9a-fA-F]+$")
    return rows.with_columns(bidder=pl.when(is_key).then(bidder.str.to_lowercase()).otherwise(bidder))


LAYOUTS = (Layout("table", lambda source: True, read),)
