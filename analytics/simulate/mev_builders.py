"""Who bids in a simulated MEV-Boost market: the truth that an audit should recover."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.random import Generator

TIES = ("extra_data", "coinbase", "block_hash")


@dataclass(frozen=True)
class Design:
    """Couplings are correlations of two keys' log bids, net of the slot's value."""

    keys_per_operator: tuple[int, ...] = (3, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1)
    coalition: tuple[int, ...] = (1, 4, 5)
    """Positions in `keys_per_operator` of the distinct operators that bid together."""
    coalition_coupling: float = 0.8
    sibling_coupling: float = 0.95
    bid_sd: float = 0.1
    bids_per_key: int = 3
    presence: float = 0.9
    """Chance that a key bids in a slot."""
    repeat_share: float = 0.02
    """Bids that a second relay reports too."""
    missed_share: float = 0.01
    local_share: float = 0.08
    """Slots whose proposer ignores the bids and builds its own block."""
    proposer_coinbase_share: float = 0.1
    """Slots in which an operator makes the proposer its coinbase, an address that its rivals use too."""

    def __post_init__(self) -> None:
        if self.bids_per_key < 2:
            raise ValueError("A key needs an opening bid and a final one.")
        if not 0 <= self.coalition_coupling <= self.sibling_coupling <= 1:
            raise ValueError("A coalition cannot be coupled more tightly than one operator's own keys.")


def draw_builders(design: Design, rng: Generator) -> pl.DataFrame:
    """One row per key. Each operator with several keys leaves just one kind of evidence, its `tie`."""
    sizes = np.array(design.keys_per_operator)
    operator = np.repeat(np.arange(len(sizes)), sizes)
    ties = [TIES[rank % len(TIES)] for rank in np.cumsum(sizes > 1) - 1]
    keys = pl.DataFrame(
        {
            "builder_pubkey": random_hex(len(operator), 48, rng),
            "operator_id": operator,
            "operator": [f"simulated-{number + 1:02}" for number in operator],
            "in_coalition": np.isin(operator, design.coalition),
            "tie": pl.Series([ties[o] if sizes[o] > 1 else None for o in operator], dtype=pl.String),
            "coinbase": random_hex(len(operator), 20, rng),
        }
    )
    tie, coinbase = pl.col("tie"), pl.col("coinbase")
    own_name = pl.format("{} key {}", "operator", pl.int_range(1, pl.len() + 1).over("operator"))
    return keys.with_columns(
        extra_data=pl.when(tie.is_null() | (tie == "extra_data")).then("operator").otherwise(own_name),
        coinbase=pl.when(tie == "coinbase")
        .then(coinbase.first().over("operator"))
        .when(tie.ne_missing("block_hash"))
        .then(coinbase),
    )


def random_hex(count: int, size: int, rng: Generator) -> pl.Series:
    """Keys, hashes or addresses of `size` bytes."""
    digits = np.frombuffer(rng.bytes(count * size).hex().encode(), f"S{2 * size}")
    return "0x" + pl.Series(digits, dtype=pl.Binary).cast(pl.String)
