"""A seeded MEV-Boost market with known operators and a planted coalition.

A key's final log bid is the slot's value, plus its operator's skill, plus noise. Part of the noise is
shared by an operator's keys, and part of that by the coalition. The highest final bid wins the slot.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.arrays import Floats
from analytics.simulate.mev_builders import Design, draw_builders, random_hex

RELAYS = ("simulated-a", "simulated-b", "simulated-c")
FIRST_BLOCK = 20_000_000
TYPICAL_BID_WEI = 5e16
PROPOSER_ADDRESSES = 8
SHARED_BLOCK_SHARE = 0.3
CLIENT_DEFAULT_EXTRA_DATA = b"\xd8\x83\x01\x0e\x00\x84geth\x88go1.22.2\x85linux"
BLOCK = ("slot", "block_number", "block_hash", "parent_hash", "proposer_fee_recipient")


@dataclass(frozen=True)
class SimulatedSlots:
    """A stretch of slots. `offset_ms` counts from the slot's start. A missed slot has bids and no block."""

    builders: pl.DataFrame
    bids: pl.DataFrame
    blocks: pl.DataFrame
    deliveries: pl.DataFrame


def simulate(design: Design, slots: Sequence[int], rng: Generator) -> SimulatedSlots:
    """An auction in each of the ascending `slots`. The chain has no block in the slots between them."""
    return next(simulate_in_pieces(design, slots, rng, slots_per_piece=len(slots)))


def simulate_in_pieces(
    design: Design, slots: Sequence[int], rng: Generator, *, slots_per_piece: int
) -> Iterator[SimulatedSlots]:
    """One market and one chain, a few slots at a time, so that memory does not grow with their number."""
    builders = draw_builders(design, rng)
    proposers = random_hex(PROPOSER_ADDRESSES, 20, rng)
    number, parent = FIRST_BLOCK, random_hex(1, 32, rng).item()
    for start in range(0, len(slots), slots_per_piece):
        auctions = _auctions(design, slots[start : start + slots_per_piece], proposers, rng)
        bids = _bids(design, builders, auctions, rng)
        chain = _chain(auctions, bids, builders, number, parent)
        blocks = chain.filter("has_block")
        yield SimulatedSlots(
            builders=builders,
            bids=_sightings(design, bids, chain, rng),
            blocks=blocks.select(*BLOCK, "coinbase", "extra_data"),
            deliveries=_deliveries(blocks, rng),
        )
        if blocks.height:
            number, parent = number + blocks.height, blocks["block_hash"][-1]


def _auctions(design: Design, slots: Sequence[int], proposers: pl.Series, rng: Generator) -> pl.DataFrame:
    count = len(slots)
    return pl.DataFrame(
        {
            "slot": np.asarray(slots, np.int64),
            "proposer_fee_recipient": proposers.gather(rng.integers(len(proposers), size=count)),
            "has_block": rng.random(count) >= design.missed_share,
            "is_local": rng.random(count) < design.local_share,
            "local_hash": random_hex(count, 32, rng),
            "shares_opening_block": rng.random(count) < SHARED_BLOCK_SHARE,
        }
    )


def _final_bids(design: Design, builders: pl.DataFrame, slots: int, rng: Generator) -> Floats:
    """Wei, by slot and key."""
    operator, operators = builders["operator_id"].to_numpy(), len(design.keys_per_operator)

    def blend(shared: Floats, share: float, columns: int) -> Floats:
        return np.sqrt(share) * shared + np.sqrt(1 - share) * rng.standard_normal((slots, columns))

    by_operator = rng.standard_normal((slots, operators))
    if design.coalition_coupling:
        share = design.coalition_coupling / design.sibling_coupling
        together = blend(rng.standard_normal((slots, 1)), share, len(design.coalition))
        by_operator[:, list(design.coalition)] = together
    noise = blend(by_operator[:, operator], design.sibling_coupling, len(operator))
    skill = np.linspace(0, -1.5, operators)[operator]
    return TYPICAL_BID_WEI * np.exp(rng.normal(0, 0.8, (slots, 1)) + design.bid_sd * (skill + noise))


def _bids(design: Design, builders: pl.DataFrame, auctions: pl.DataFrame, rng: Generator) -> pl.DataFrame:
    """Each key climbs from an opening bid to its final one. An operator's keys open at about one time."""
    operator = builders["operator_id"].to_numpy()
    by_operator = (auctions.height, len(design.keys_per_operator))
    is_present = rng.random((auctions.height, builders.height)) < design.presence
    opens_ms = rng.uniform(-10_000, -1000, by_operator)
    is_present[:, 0], opens_ms[:, 0] = True, -11_800  # as on mainnet, bidding starts in the slot before
    pays_directly = rng.random(by_operator) < design.proposer_coinbase_share

    at, key = np.nonzero(is_present)
    steps = design.bids_per_key
    climbed = (np.arange(steps) + rng.uniform(0.1, 0.9, (len(at), steps))) / steps
    climbed[:, 0], climbed[:, -1] = 0, 1
    first_ms = opens_ms[at, operator[key], None] + rng.uniform(0, 200, (len(at), 1))
    last_ms = rng.uniform(0, 2000, (len(at), 1))
    final_wei = _final_bids(design, builders, auctions.height, rng)[at, key, None]

    at, key = at.repeat(steps), key.repeat(steps)
    drawn = {
        "value_wei": (final_wei * (0.5 + 0.5 * climbed)).ravel(),
        "offset_ms": (first_ms + (last_ms - first_ms) * climbed).astype(np.int64).ravel(),
        "block_hash": random_hex(len(at), 32, rng),
        "relay_id": rng.integers(len(RELAYS), size=len(at)),
        "is_opening": (climbed == 0).ravel(),
        "pays_directly": pays_directly[at, operator[key]],
    }
    bids = pl.DataFrame(drawn).hstack(auctions[at]).hstack(builders[key])
    own_coinbase = pl.when(~pl.col("pays_directly")).then("coinbase")
    return _share_opening_blocks(bids).with_columns(
        pl.col("value_wei").cast(pl.Int128).cast(pl.Decimal(38, 0)),
        coinbase=own_coinbase.fill_null(pl.col("proposer_fee_recipient")),
    )


def _share_opening_blocks(bids: pl.DataFrame) -> pl.DataFrame:
    """Keys tied by block hash now and then all open with one block, the lowest of theirs."""
    is_shared = pl.col("is_opening") & pl.col("shares_opening_block") & pl.col("tie").eq_missing("block_hash")
    lowest = pl.col("value_wei", "block_hash").min().over("slot", "operator_id")
    return pl.concat([bids.filter(~is_shared), bids.filter(is_shared).with_columns(lowest)])


def _chain(
    auctions: pl.DataFrame, bids: pl.DataFrame, builders: pl.DataFrame, number: int, parent: str
) -> pl.DataFrame:
    """Each slot's place on the chain, and the block that fills it unless it is missed."""
    winners = (
        bids.filter(~pl.col("is_local"), pl.col("value_wei") == pl.col("value_wei").max().over("slot"))
        .unique("slot", keep="first", maintain_order=True)
        .select("slot", "builder_pubkey", "value_wei", "block_hash", "coinbase", "relay_id")
        .join(builders.select("builder_pubkey", pl.col("extra_data").cast(pl.Binary)), on="builder_pubkey")
    )
    has_block, block_hash = pl.col("has_block"), pl.coalesce("block_hash", "local_hash")
    return auctions.join(winners, on="slot", how="left", maintain_order="left").with_columns(
        block_hash=block_hash,
        parent_hash=pl.when(has_block).then(block_hash).forward_fill().shift().fill_null(parent),
        block_number=number + has_block.cast(pl.Int64).cum_sum().shift(fill_value=0),
        coinbase=pl.coalesce("coinbase", "proposer_fee_recipient"),
        extra_data=pl.col("extra_data").fill_null(CLIENT_DEFAULT_EXTRA_DATA),
    )


def _sightings(design: Design, bids: pl.DataFrame, chain: pl.DataFrame, rng: Generator) -> pl.DataFrame:
    repeats = bids.filter(rng.random(bids.height) < design.repeat_share)
    return (
        _also_at_the_next_relay(bids, repeats.with_columns(pl.col("offset_ms") + 20))
        .join(chain.select("slot", "block_number", "parent_hash"), on="slot")
        .select(*BLOCK, "builder_pubkey", "value_wei", "offset_ms", "coinbase", "relay")
        .sort("slot", "offset_ms", "builder_pubkey", "value_wei", "relay")
    )


def _deliveries(blocks: pl.DataFrame, rng: Generator) -> pl.DataFrame:
    """As on mainnet, about half of the winning blocks are delivered by more than one relay."""
    delivered = blocks.filter(~pl.col("is_local"))
    return (
        _also_at_the_next_relay(delivered, delivered.filter(rng.random(delivered.height) < 0.5))
        .select(*BLOCK, "builder_pubkey", "value_wei", "relay")
        .sort("slot", "relay")
    )


def _also_at_the_next_relay(rows: pl.DataFrame, again: pl.DataFrame) -> pl.DataFrame:
    both = pl.concat([rows, again.with_columns((pl.col("relay_id") + 1) % len(RELAYS))])
    return both.with_columns(relay=pl.Series(RELAYS).gather(both["relay_id"]))
