"""The roles of a table of bids."""

from dataclasses import replace

from ingest.table import IDENTIFIER, MONEY, NUMBER, PARTY, TEXT, TIMESTAMP, Role
from ingest.table.numbers import seconds

_TIME = replace(TIMESTAMP, expected=f"{TIMESTAMP.expected}; without a date, use --map seconds=COLUMN")
_SECONDS = replace(NUMBER, expected="a number of seconds, or a time such as 12:00:05", read=seconds)

ROLES = (
    Role("round", IDENTIFIER, aliases=("round_id", "auction", "auction_id")),
    Role("bidder", PARTY, aliases=("bidder_id",), stems=("firm",)),
    Role("bid", MONEY, stems=("price",)),
    Role("time", _TIME, required=False, aliases=("timestamp", "timestamp_ms", "date"), lenient=True),
    Role("seconds", _SECONDS, required=False, lenient=True),
    Role("currency", replace(TEXT, no_value=NUMBER.no_value), required=False),
)
