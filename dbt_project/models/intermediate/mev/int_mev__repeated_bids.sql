{{ config(materialized='table') }}

-- Comparing all of a day's bids with each other is slow. Hashes single out the few that can have a twin.
with bids as not materialized (
    select *, if(block_hash is null, hash(slot, value_wei, slot_offset_ms), hash(block_hash)) as bucket
    from {{ ref('stg_mev__bids') }}
),

crowded as (
    select bucket from bids group by bucket having count(*) > 1
)

select day, slot, builder_pubkey, value_wei, slot_offset_ms, clock, relay, block_hash, parent_hash, input_id, line
from bids
semi join crowded using (bucket)
