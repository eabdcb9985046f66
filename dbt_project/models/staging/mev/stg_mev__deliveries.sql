select distinct
    day,
    slot,
    block_number,
    block_hash,
    parent_hash,
    builder_pubkey,
    value_wei,
    relay,
    proposer_fee_recipient
from {{ source('raw', 'mev_deliveries') }}
