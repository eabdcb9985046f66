select
    day,
    slot as round,
    builder_pubkey as bidder,
    value_wei::double / 1e18 as bid,
    slot_offset_ms::double as time,
    -- Each relay keeps its own time, and the archive's collector keeps one for all.
    if(clock = 'collector', clock, concat_ws(':', clock, relay)) as clock,
    row_number() over (partition by day, slot order by value_wei desc, slot_offset_ms, builder_pubkey) = 1
        as is_leader,
    feed
from {{ ref('mev__panel') }}
