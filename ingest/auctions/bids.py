"""The `bids` KIND: any repeated auction, as a table."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from ingest.labels import with_lower_case_keys
from ingest.source import Batch, Layout, Source
from ingest.table import IDENTIFIER, NUMBER, TIMESTAMP, Role, kept_in, read_table
from ingest.table.numbers import seconds
from warehouse.errors import Refused
from warehouse.tables.auctions import BIDS, MAX_BIDDERS

_TIME = replace(TIMESTAMP, expected=f"{TIMESTAMP.expected}; without a date, use --map seconds=COLUMN")
_SECONDS = replace(NUMBER, expected="a number of seconds, or a time such as 12:00:05", read=seconds)

ROLES = (
    Role("round", IDENTIFIER, aliases=("round_id", "auction", "auction_id")),
    Role("bidder", IDENTIFIER, aliases=("bidder_id",)),
    Role("bid", NUMBER),
    Role("time", _TIME, required=False, aliases=("timestamp", "timestamp_ms", "date")),
    Role("seconds", _SECONDS, required=False),
)


def read(source: Source) -> Iterator[Batch]:
    bidders: set[str] = set()

    def shape(rows: pl.DataFrame) -> pl.DataFrame:
        rows = with_lower_case_keys(rows)
        bidders.update(rows["bidder"].unique())
        if len(bidders) > MAX_BIDDERS:
            raise Refused(
                f"{source.path.name} has more than {MAX_BIDDERS:,} bidders, the limit for a market.\n"
                "Check the column with --map bidder=COLUMN, or split the file into several markets."
            )
        return rows.rename({"time": "timestamp_ms", "seconds": "elapsed_s"})

    return kept_in(BIDS, read_table(source, ROLES, others="covariates"), shape)


LAYOUTS = (Layout("table", lambda source: True, read),)
