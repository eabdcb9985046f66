{{ config(materialized='table') }}

with blocks as (
    select
        day,
        slot as block_slot,
        parent_hash,
        block_number = lag(block_number) over chain + 1 as follows_previous,
        lag(slot) over chain as previous_slot,
        lag(block_hash) over chain as previous_hash
    from {{ ref('int_mev__chain') }}
    where is_on_chain
    window chain as (partition by day order by slot)
)

-- The missed slots before a block were bid on the same parent as that block.
select
    day,
    unnest(range(if(follows_previous, previous_slot + 1, block_slot), block_slot + 1)) as slot,
    block_slot,
    coalesce(parent_hash, if(follows_previous, previous_hash, null)) as parent_hash
from blocks
