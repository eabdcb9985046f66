"""The beacon chain's calendar."""

from datetime import date

from warehouse.tables.mev import GENESIS_S, SECONDS_PER_SLOT, SLOTS_PER_DAY

SECONDS_PER_DAY = SLOTS_PER_DAY * SECONDS_PER_SLOT
EPOCH = date(1970, 1, 1)
MERGE_SLOT = 4_700_013
MERGE_DAY = date(2022, 9, 15)


def slots_of(day: date) -> range:
    """The 7,200 slots that start on a UTC day. The first starts at 00:00:11."""
    first = slot_at((day - EPOCH).days * SECONDS_PER_DAY - 1) + 1
    return range(first, first + SLOTS_PER_DAY)


def slot_at(epoch_s: int) -> int:
    return (epoch_s - GENESIS_S) // SECONDS_PER_SLOT
