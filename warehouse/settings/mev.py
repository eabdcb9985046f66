"""The `[mev]` section."""

from pydantic import Field

from warehouse.settings.dependence import DependenceSettings


class MevSettings(DependenceSettings):
    cutoff_ms: int = Field(default=4000, ge=-12_000, le=60_000)
    """Bids received later than this after the slot's start stay out of the panel."""
    window_days: int = Field(default=24, ge=2, le=90)
    """Length of the trailing window that is audited beside each single day."""
    min_shared_blocks: float = Field(default=0.002, ge=0, le=1)
    """Two keys are linked when they submit the same block in this share of the rarer key's bids of a day."""
    max_bid_eth: int = Field(default=5000, gt=0)
    """A higher bid is a relay's placeholder, and is rejected when its file is read."""
    fork_slot: int | None = None
    """First slot of enshrined proposer-builder separation. Rows from there on are rejected."""
