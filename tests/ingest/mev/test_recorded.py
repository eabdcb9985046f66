"""Recorded relay replies beside the real blocks of their slots, through the whole pipeline."""

import polars as pl

from bidaudit import open_workspace
from tests.support.pipeline import rows

SLOTS = [7567001, 7567002, 7613244]


def test_one_recorded_bid_is_a_winning_block_and_the_other_slots_keep_their_blocks(real_data, tmp_path):
    october = pl.concat(map(pl.read_parquet, real_data.glob("mev/blocks/*__18*")), how="vertical_relaxed")
    october.filter(pl.col("slot").is_in(SLOTS)).write_parquet(tmp_path / "blocks.parquet")
    warehouse = open_workspace(tmp_path / "home")
    warehouse.add("mev-blocks", tmp_path / "blocks.parquet")
    for slot in SLOTS:
        warehouse.add("mev-bids", *real_data.glob(f"mev/api/*_bids_{slot}.json"))
    warehouse.run()

    winning_bids = """
        select slot, is_delivered, count(bids.block_hash)
        from mev.blocks left join mev.bids using (slot, block_hash) group by all order by slot
    """
    assert rows(warehouse, winning_bids) == [(7567001, True, 0), (7567002, True, 0), (7613244, True, 1)]
    assert rows(warehouse, "select distinct slot from mev.bids order by slot") == [(slot,) for slot in SLOTS]
    winner_leads = """
        select slot from mev.blocks
        inner join mev.conformed_bids on round = slot and bidder = builder_pubkey
        where is_leader order by slot
    """
    assert rows(warehouse, winner_leads) == [(slot,) for slot in SLOTS]
