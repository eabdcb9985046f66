select
    market,
    input_id,
    firm as written,
    set_aside,
    count(*) as row_count,
    min(firm_name) as firm_name,
    coalesce(bool_or(anchor), false) as is_marked,
    bool_or(layout in ('portal', 'bec')) as is_brazilian
from {{ ref('stg_procurement__bids') }}
group by all
