{{ config(materialized='table') }}

-- Comparing all of a day's bids with each other is slow. Hashes single out the few that can have a twin or have won.
with bids as not materialized (
    select *, if(block_hash is null, hash(slot, value_wei), hash(block_hash)) as bucket
    from {{ ref('stg_mev__bids') }}
),

shortlist as (
    select bucket from bids group by bucket having count(*) > 1
    union all
    select unnest([hash(slot, value_wei), hash(block_hash)]) from {{ ref('int_mev__chain') }} where is_delivered
)

select day, slot, builder_pubkey, value_wei, slot_offset_ms, clock, relay, block_hash, parent_hash, input_id, line
from bids
semi join shortlist using (bucket)
