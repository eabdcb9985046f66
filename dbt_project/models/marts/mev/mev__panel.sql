-- The least of these tuples is the highest bid at its earliest receipt, found in one pass over the bids.
with best as (
    select
        day,
        slot,
        builder_pubkey,
        min(struct_pack(negated_wei := -value_wei, slot_offset_ms, clock, relay, feed)) as bid
    from {{ ref('int_mev__timely_bids') }}
    group by all
)

select day, slot, builder_pubkey, -bid.negated_wei as value_wei, bid.slot_offset_ms, bid.clock, bid.relay, bid.feed
from best
