"""The raw table of a user's own auctions."""

from warehouse.table import Column, raw_table

MAX_BIDDERS = 200_000
MAX_MEETINGS = 1_000_000_000  # pairs of bidders, summed over rounds

BIDS = raw_table(
    "auction_bids",
    "One row per bid that the user gave, repeats included.",
    Column("round", "VARCHAR", "The round, as the user names it."),
    Column("bidder", "VARCHAR", "Who bid."),
    Column("bid", "DOUBLE", "The bid, in the user's unit."),
    Column("timestamp_ms", "BIGINT", "When it was made, in epoch milliseconds."),
    Column("elapsed_s", "DOUBLE", "When it was made, in seconds into the round."),
    Column("currency", "VARCHAR", "The currency of the bid, where the file names one."),
    Column("covariates", "STRUCT(name VARCHAR, value DOUBLE)[]", "The row's other numeric columns, by name."),
)
