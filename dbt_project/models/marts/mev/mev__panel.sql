with best as (
    select day, slot, builder_pubkey, min(highest) as bid
    from {{ ref('int_mev__books') }}
    where highest is not null
    group by all
)

select day, slot, builder_pubkey, -bid.negated_wei as value_wei, bid.slot_offset_ms, bid.clock, bid.relay, bid.feed
from best
