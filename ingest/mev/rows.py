"""What every MEV row goes through, whichever layout it came from: it is placed in a slot and a day."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import polars as pl

from ingest.mev.slots import MERGE_SLOT, SECONDS_PER_DAY, slot_at
from ingest.source import Rejected, Source
from ingest.table import Grid, Role, read_table
from warehouse.settings.mev import MevSettings
from warehouse.tables.mev import DELIVERIES, GENESIS_S, HEADERS, SECONDS_PER_SLOT

WEI_PER_ETH = 10**18
SLOT_MS = SECONDS_PER_SLOT * 1000
HOUR_MS = 3_600_000


def start_ms(slot: pl.Expr) -> pl.Expr:
    return slot * SLOT_MS + GENESIS_S * 1000


def slot_during(epoch_ms: pl.Expr) -> pl.Expr:
    return (epoch_ms - GENESIS_S * 1000) // SLOT_MS


@dataclass(frozen=True)
class Placement:
    """How a layout's rows get their `slot`, and the `checks` of its own that they must pass.

    A row is also rejected if its slot, its `value` or the time at which it was received cannot be.
    """

    slot: pl.Expr
    checks: Mapping[str, pl.Expr] = field(default_factory=dict)
    received_ms: pl.Expr | None = None

    @property
    def day(self) -> pl.Expr:
        return (start_ms(self.slot) // (SECONDS_PER_DAY * 1000)).cast(pl.Int32, strict=False).cast(pl.Date)

    def faults(self, limits: MevSettings) -> dict[str, pl.Expr]:
        """The condition under which a row is rejected for each reason."""
        most_wei = pl.lit(Decimal(limits.max_bid_eth * WEI_PER_ETH))
        placeholder = f"the value is a placeholder: above mev.max_bid_eth ({limits.max_bid_eth} ETH)"
        faults = {**self.checks, "it has no slot": self.slot.is_null(), **self._misplaced()}
        faults[placeholder] = pl.col("value") > most_wei
        if limits.fork_slot is not None:
            reason = f"the slot is at or past mev.fork_slot ({limits.fork_slot}), where the auction changes"
            faults[reason] = self.slot >= limits.fork_slot
        return faults

    def read(
        self, source: Source, roles: Sequence[Role], grid: Grid | None = None
    ) -> Iterator[pl.DataFrame | Rejected]:
        """The batches of `read_table`, with each row's `slot` and `day`."""
        known_day = pl.when(pl.any_horizontal(self._misplaced().values())).then(None).otherwise(self.day)
        for batch in read_table(
            source, roles, checks=self.faults(source.settings.mev), day=known_day, grid=grid
        ):
            yield batch if isinstance(batch, Rejected) else batch.with_columns(slot=self.slot, day=self.day)

    def _misplaced(self) -> dict[str, pl.Expr]:
        """The faults after which a row's day cannot be told."""
        faults = {
            f"the slot is before the Merge (slot {MERGE_SLOT})": self.slot < MERGE_SLOT,
            "the slot is in the future": self.slot > slot_at(int(time.time()) + SECONDS_PER_DAY),
        }
        if self.received_ms is not None:
            is_far = (self.received_ms - start_ms(self.slot)).abs() > HOUR_MS
            faults["its time is more than an hour from the start of its slot"] = is_far
        return faults


def known_slots(source: Source) -> pl.DataFrame:
    """The `slot` of each `block_number` that the workspace holds. A number that was used again landed last."""
    paths = [path for table in (HEADERS, DELIVERIES) for path in source.stored.get(table.name, ())]
    frames = [pl.scan_parquet(path, glob=False).select("block_number", "slot") for path in paths]
    nothing = pl.LazyFrame(schema={"block_number": pl.Int64, "slot": pl.Int64})
    return pl.concat([nothing, *frames]).drop_nulls().group_by("block_number").max().collect()


def by_block_number(source: Source) -> Placement:
    """Puts each row in the slot of the block with its number, and rejects it if no such block is known."""
    known = known_slots(source)
    if known.is_empty():
        raise source.question(
            f"{source.name} gives block numbers and no slots, and the workspace has no blocks to tell them.\n"
            "Add those first, with:  bidaudit add mev-blocks FILE",
            {},
        )
    source.note("Slots are those of the blocks with these numbers.")
    slot = pl.col("block_number").replace_strict(*known, default=None, return_dtype=pl.Int64)
    return Placement(
        slot, {"no block with its number has been added, so its slot is unknown": slot.is_null()}
    )
