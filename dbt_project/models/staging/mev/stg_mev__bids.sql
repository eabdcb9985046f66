select
    day,
    slot,
    builder_pubkey,
    value_wei,
    timestamp_ms - (1606824023 + slot * 12) * 1000 as slot_offset_ms,
    clock,
    relay,
    block_hash,
    parent_hash,
    coinbase,
    proposer_fee_recipient,
    feed,
    input_id,
    line
from {{ source('raw', 'mev_bids') }}
