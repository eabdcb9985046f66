select
    day,
    slot,
    block_hash,
    min(block_number) as block_number,
    min(parent_hash) as parent_hash,
    min(coinbase) as coinbase,
    min(extra_data) as extra_data
from {{ source('raw', 'mev_headers') }}
group by all
