"""The `[mev]` section."""

from typing import Annotated

import duckdb
from pydantic import AfterValidator, Field, StringConstraints

from warehouse.settings.dependence import DependenceSettings


def _valid_pattern(pattern: str) -> str:
    """DuckDB judges the pattern, since it is DuckDB that will run it."""
    try:
        with duckdb.connect() as con:
            [(matches_anything,)] = con.execute("select regexp_matches('', ?)", [pattern]).fetchall()
    except duckdb.Error as error:
        raise ValueError(f"it is not a regular expression ({error})") from None
    if matches_anything:
        raise ValueError("it matches an empty text, and so would join every builder")
    return pattern


OperatorName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Pattern = Annotated[str, AfterValidator(_valid_pattern)]


class MevSettings(DependenceSettings):
    cutoff_ms: int = Field(default=4000, ge=-12_000, le=60_000)
    """Bids received later than this after the slot's start stay out of the panel."""
    window_days: int = Field(default=24, ge=2, le=90)
    """Length of the trailing window that is audited beside each single day."""
    min_shared_blocks: float = Field(default=0.002, ge=0, le=1)
    """Two builders are linked when they submit the same block in this share of the rarer one's bids."""
    aliases: dict[OperatorName, Pattern] = Field(default_factory=dict)
    """Name = regular expression. Any extraData that the expression matches, in either case, spells that name."""
    max_bid_eth: int = Field(default=5000, gt=0)
    """A higher bid is a relay's placeholder, and is rejected when its file is read."""
    fork_slot: int | None = None
    """Rows from this slot on are rejected. Unset, days after Glamsterdam are published as partial."""
