select
    day,
    slot,
    min(builder_pubkey) as builder_pubkey,
    max(value_wei) as value_wei,
    list_sort(list_distinct(list(relay))) as relays
from {{ ref('int_mev__slot_parents') }}
left join {{ ref('stg_mev__deliveries') }} using (day, slot)
where slot < block_slot
group by all
