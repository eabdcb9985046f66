with bids as not materialized (
    select * from {{ ref('int_mev__timely_bids') }}
),

highest as (
    select day, slot, builder_pubkey, max(value_wei) as value_wei
    from bids
    group by all
)

select day, slot, builder_pubkey, value_wei, slot_offset_ms, clock, relay, feed
from bids
semi join highest using (day, slot, builder_pubkey, value_wei)
qualify row_number() over (partition by day, slot, builder_pubkey order by slot_offset_ms, clock, relay, feed) = 1
