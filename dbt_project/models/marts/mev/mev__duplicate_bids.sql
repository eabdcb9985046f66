-- Without a block hash, only the same time shows that two rows are one bid. The earliest sighting stands.
select day, input_id, line
from {{ ref('int_mev__shortlisted_bids') }}
qualify
    row_number() over (
        partition by
            day, slot, block_hash, parent_hash, builder_pubkey, value_wei, if(block_hash is null, slot_offset_ms, null)
        order by slot_offset_ms, clock, relay, input_id, line
    ) > 1
