with cells as (
    select
        *,
        row_number() over (partition by day, slot order by value_wei desc, slot_offset_ms, builder_pubkey) as place
    from {{ ref('mev__panel') }}
)

select
    day,
    slot as round,
    builder_pubkey as bidder,
    cells.value_wei::double / 1e18 as bid,
    cells.slot_offset_ms::double as time,
    -- Each relay keeps its own time, and the archive's collector keeps one for all.
    if(clock = 'collector', clock, concat_ws(':', clock, relay)) as clock,
    row_number() over (
        partition by day, slot order by standing.value_wei desc nulls last, is_winner desc nulls last, place
    ) = 1 as is_leader,
    place = 1 as is_highest,
    feed
from cells
left join {{ ref('mev__standing_bids') }} as standing using (day, slot, builder_pubkey)
