select
    day,
    slot,
    builder_pubkey,
    value_wei,
    slot_offset_ms,
    clock,
    relay,
    feed,
    value_wei > 0 and coalesce(slot_offset_ms <= {{ setting('cutoff_ms') }}, true) as is_timely
from {{ ref('stg_mev__bids') }} as bids
left join {{ ref('int_mev__slot_parents') }} as canonical using (day, slot)
where builder_pubkey is not null and coalesce(bids.parent_hash = canonical.parent_hash, true)
