{{ config(materialized='table') }}

with bids as (
    select
        bids.*,
        -- The archive credits a bid only to the relay at which it was first seen, so its relays are one book.
        if(starts_with(feed, 'archive'), null, relay) as book,
        -- A feed of running maxima leaves out the bid that replaced a higher one.
        slot_offset_ms <= blocks.bid_offset_ms and feed != 'archive_top' as is_before_close
    from {{ ref('int_mev__canonical_bids') }} as bids
    left join {{ ref('mev__blocks') }} as blocks using (day, slot)
)

-- Tuples compare field by field, which finds all three in one pass over the bids.
select
    day,
    slot,
    builder_pubkey,
    book,
    min(struct_pack(negated_wei := -value_wei, slot_offset_ms, clock, relay, feed)) filter (is_timely) as highest,
    max(struct_pack(slot_offset_ms, value_wei)) filter (is_before_close) as standing,
    max(value_wei) filter (is_before_close) as peak_wei
from bids
group by all
