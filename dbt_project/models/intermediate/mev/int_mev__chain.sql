{{ config(materialized='table') }}

with headers as (
    select * from {{ ref('stg_mev__headers') }}
),

deliveries as (
    select
        day,
        slot,
        block_hash,
        min(block_number) as block_number,
        min(parent_hash) as parent_hash,
        min(builder_pubkey) as builder_pubkey,
        max(value_wei) as value_wei,
        min(slot_offset_ms) as reported_offset_ms,
        min(proposer_fee_recipient) as proposer_fee_recipient,
        list_sort(list_distinct(list(relay))) as relays
    from {{ ref('stg_mev__deliveries') }}
    group by all
),

-- On a day without headers the relays' word is all there is. A number that a later slot used again did not land.
unconfirmed as (
    select day, slot, block_hash, block_number, parent_hash
    from (
        select *
        from deliveries
        anti join headers using (day)
        qualify block_number is null or slot = max(slot) over (partition by day, block_number)
    )
    qualify row_number() over (partition by day, slot order by len(relays) desc, value_wei desc, block_hash) = 1
),

blocks as (
    select day, slot, block_hash, block_number, parent_hash, coinbase, extra_data, is_after_fork, true as is_on_chain
    from headers
    union all
    select day, slot, block_hash, block_number, parent_hash, null, null, false, false from unconfirmed
)

select
    day,
    slot,
    blocks.block_number,
    block_hash,
    deliveries.slot is not null as is_delivered,
    builder_pubkey,
    value_wei,
    coalesce(relays, []) as relays,
    extra_data,
    coinbase,
    proposer_fee_recipient,
    coalesce(blocks.parent_hash, deliveries.parent_hash) as parent_hash,
    is_on_chain,
    is_after_fork,
    reported_offset_ms
from blocks
left join deliveries using (day, slot, block_hash)
