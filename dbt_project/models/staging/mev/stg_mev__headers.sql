select
    day,
    slot,
    block_hash,
    min(block_number) as block_number,
    min(parent_hash) as parent_hash,
    min(coinbase) as coinbase,
    min(extra_data) as extra_data,
    coalesce(bool_or(is_after_fork), false) as is_after_fork
from {{ source('raw', 'mev_headers') }}
group by all
