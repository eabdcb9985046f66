"""Raw tables of the MEV-Boost market. Hashes, keys and addresses are lower-case hex with 0x."""

from warehouse.table import DAY, Column, raw_table

GENESIS_S = 1_606_824_023
SECONDS_PER_SLOT = 12
SLOTS_PER_DAY = 7200


def archive_edition(day: object, *, is_top: bool = False) -> str:
    """The top bids are named under the day's edition, so that all bids replace them and not the reverse."""
    return f"relayscan:{day}{'/top' if is_top else ''}"


_SLOT = Column("slot", "BIGINT", "Beacon-chain slot.")
_NUMBER = Column("block_number", "BIGINT", "Execution block number. Missed slots reuse numbers.")
_HASH = Column("block_hash", "VARCHAR", "Hash of the block.")
_PARENT = Column("parent_hash", "VARCHAR", "Hash of the block it builds on.")
_KEY = Column("builder_pubkey", "VARCHAR", "The builder's key; null where the source gives none.")
_VALUE = Column("value_wei", "DECIMAL(38,0)", "What the proposer is paid, in wei.")
_RELAY = Column("relay", "VARCHAR", "The relay that reported it.")
_COINBASE = Column("coinbase", "VARCHAR", "The block's fee recipient.")
_PROPOSER = Column("proposer_fee_recipient", "VARCHAR", "The address at which the proposer is paid.")

BIDS = raw_table(
    "mev_bids",
    "One row per sighting of a bid, repeats included.",
    _SLOT,
    _KEY,
    _VALUE,
    Column("timestamp_ms", "BIGINT", "When the bid was received, in epoch milliseconds."),
    Column("clock", "VARCHAR", "What timed it: relay (receipt), stream (became top bid) or collector."),
    _RELAY,
    _HASH,
    _PARENT,
    _NUMBER,
    _COINBASE,
    _PROPOSER,
    Column("is_optimistic", "BOOLEAN", "The relay accepted the bid before simulating it."),
    Column("feed", "VARCHAR", "Where it came from: archive_all, archive_top, relay_api, xatu or table."),
    by=DAY,
)

HEADERS = raw_table(
    "mev_headers",
    "One row per sighting of a block on the chain.",
    _SLOT,
    _NUMBER,
    _HASH,
    _PARENT,
    _COINBASE,
    Column("extra_data", "VARCHAR", "The block's extraData as text; null if its bytes are not UTF-8."),
    Column("is_after_fork", "BOOLEAN", "Its source gives the header fields that Glamsterdam adds."),
    by=DAY,
)

DELIVERIES = raw_table(
    "mev_deliveries",
    "One row per payload that a relay says it delivered. Delivered does not mean landed.",
    _SLOT,
    _NUMBER,
    _HASH,
    _PARENT,
    _KEY,
    _VALUE,
    _RELAY,
    _PROPOSER,
    Column("timestamp_ms", "BIGINT", "When the relay received the winning bid, in epoch milliseconds."),
    by=DAY,
)

PROFITS = raw_table(
    "mev_profits",
    "One row per report of what a block earned its builder.",
    _SLOT,
    _HASH,
    Column(
        "profit_wei", "DECIMAL(38,0)", "What the builder kept after paying the proposer, as a table gives it."
    ),
    Column("coinbase_gain_wei", "DECIMAL(38,0)", "What the block added to its coinbase, withdrawals aside."),
    by=DAY,
)

FETCHES = raw_table(
    "mev_fetches",
    "One row per source and day that `update` asked for, with the latest outcome.",
    Column("feed", "VARCHAR", "What was asked for: archive, bids, deliveries, headers or profits."),
    Column("source", "VARCHAR", "The relay or service that was asked."),
    Column("outcome", "VARCHAR", "complete, partial, empty, failed or not_published."),
    Column("row_count", "BIGINT", "Rows obtained."),
    Column("reason", "VARCHAR", "Why the outcome is not complete."),
    Column(
        "cause",
        "VARCHAR",
        "Where it is known: truncated (the relay cuts replies short), expired (its history starts too late) or "
        "idle (it has older records, and none of this day).",
    ),
    by=DAY,
)
