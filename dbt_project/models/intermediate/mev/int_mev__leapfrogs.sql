with bids as not materialized (
    select day, slot, builder_pubkey, value_wei, slot_offset_ms, floor(slot_offset_ms / 200) as tick
    from {{ ref('int_mev__canonical_bids') }}
    where is_timely and slot_offset_ms is not null
),

-- Only a bid above all earlier ticks can take the top of the book, which spares sorting the rest.
ticks as (
    select day, slot, tick, max(max(value_wei)) over earlier as to_beat
    from bids
    group by day, slot, tick
    window earlier as (partition by day, slot order by tick rows between unbounded preceding and 1 preceding)
),

tops as (
    select day, slot, builder_pubkey, value_wei
    from bids
    inner join ticks using (day, slot, tick)
    where value_wei > coalesce(to_beat, 0)
    window earlier as (
        partition by day, slot order by slot_offset_ms, value_wei desc, builder_pubkey
        rows between unbounded preceding and 1 preceding
    )
    qualify value_wei > coalesce(max(value_wei) over earlier, 0)
),

takeovers as (
    select day, slot, builder_pubkey, lag(builder_pubkey) over (partition by day, slot order by value_wei) as ousted
    from tops
)

select
    day,
    least(builder_pubkey, ousted) as bidder_a,
    greatest(builder_pubkey, ousted) as bidder_b,
    count(distinct slot) as leapfrog_rounds
from takeovers
where builder_pubkey != ousted
group by all
