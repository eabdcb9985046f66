from itertools import combinations

import numpy as np
import polars as pl
import pytest

from analytics.simulate.mev import simulate, simulate_in_pieces
from analytics.simulate.mev_builders import Design

SLOTS = range(9_000_000, 9_002_000)


@pytest.fixture(scope="module")
def market():
    return simulate(Design(), SLOTS, np.random.default_rng(0))


def test_a_seed_gives_one_market(market):
    again = simulate(Design(), SLOTS, np.random.default_rng(0))
    assert all(frame.equals(getattr(again, name)) for name, frame in vars(market).items())


def test_a_keys_bids_rise_and_some_are_seen_twice(market):
    distinct = market.bids.unique(["block_hash", "builder_pubkey"], keep="first", maintain_order=True)
    by_key = distinct.sort("value_wei").group_by("slot", "builder_pubkey")
    climbs = by_key.agg(pl.len(), rises=(pl.col("offset_ms").diff() >= 0).all())
    assert climbs.select("len", "rises").unique().rows() == [(3, True)]
    assert market.bids.height / distinct.height == pytest.approx(1.02, abs=0.005)


def test_the_highest_bid_is_delivered_unless_the_slot_is_missed_or_local(market):
    highest = market.bids.filter(pl.col("value_wei") == pl.col("value_wei").max().over("slot"))
    delivered = set(market.deliveries["block_hash"])
    assert delivered <= set(highest["block_hash"]) & set(market.blocks["block_hash"])
    assert len(delivered) < market.blocks.height < market.bids["slot"].n_unique() == len(SLOTS)


def test_couplings_are_as_planted(market):
    final = market.bids.with_columns(pl.col("value_wei").cast(pl.Float64).log())
    panel = final.pivot("builder_pubkey", index="slot", values="value_wei", aggregate_function="max")
    for a, b in combinations(market.builders.to_dicts(), 2):
        planted = 0.95 if a["operator"] == b["operator"] else 0.8 * (a["in_coalition"] and b["in_coalition"])
        gap = panel[a["builder_pubkey"]] - panel[b["builder_pubkey"]]
        assert gap.var() == pytest.approx(2 * 0.1**2 * (1 - planted), rel=0.15)


@pytest.mark.parametrize("tie", ["extra_data", "coinbase", "block_hash"])
def test_each_kind_of_evidence_ties_its_own_operators_only(market, tie):
    own_coinbase = pl.when(pl.col("coinbase") != pl.col("proposer_fee_recipient")).then("coinbase")
    won = market.deliveries.join(market.blocks, on="block_hash").with_columns(own_coinbase)
    seen = (market.bids if tie == "block_hash" else won).drop_nulls(tie)
    linked = seen.filter(pl.col("builder_pubkey").n_unique().over(tie) > 1)
    assert set(linked["builder_pubkey"]) == set(market.builders.filter(tie=tie)["builder_pubkey"])


def test_rivals_share_proposers_coinbases(market):
    bids = market.bids.join(market.builders, on="builder_pubkey")
    assert bids.group_by("coinbase").agg(pl.col("operator").n_unique())["operator"].max() == 12


def test_pieces_form_one_chain_among_the_same_builders():
    design, rng = Design(missed_share=0.5), np.random.default_rng(0)
    pieces = list(simulate_in_pieces(design, SLOTS[:30], rng, slots_per_piece=2))
    blocks = pl.concat(piece.blocks for piece in pieces)
    assert any(piece.blocks.is_empty() for piece in pieces)
    assert blocks["parent_hash"][1:].to_list() == blocks["block_hash"][:-1].to_list()
    assert set(blocks["block_number"].diff()[1:]) == {1}
    assert set(pieces[-1].bids["builder_pubkey"]) <= set(pieces[0].builders["builder_pubkey"])
