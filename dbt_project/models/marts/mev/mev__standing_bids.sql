with books as (
    select * from {{ ref('int_mev__books') }}
),

-- The proposer asks every relay, so a key stands at the best of its books.
standing as (
    select
        day,
        slot,
        builder_pubkey,
        max(standing.value_wei) as value_wei,
        first(standing.slot_offset_ms order by standing.value_wei desc, standing.slot_offset_ms) as slot_offset_ms,
        nullif(max(peak_wei), max(standing.value_wei)) as cancelled_wei
    from books
    where standing is not null
    group by all
),

-- The winning bid stood, whether or not the feed of bids caught it.
winners as (
    select day, slot, builder_pubkey, value_wei, bid_offset_ms
    from {{ ref('mev__blocks') }}
    semi join books using (day, slot)
    where is_delivered and builder_pubkey is not null
)

select
    day,
    slot,
    builder_pubkey,
    coalesce(winners.value_wei, standing.value_wei) as value_wei,
    coalesce(winners.bid_offset_ms, standing.slot_offset_ms) as slot_offset_ms,
    cancelled_wei,
    winners.slot is not null as is_winner
from standing
full join winners using (day, slot, builder_pubkey)
