with bids as (
    select * from {{ source('raw', 'auction_bids') }}
),

spellings as (
    {{ usual_spellings('select market, bidder as name, count(*) as row_count from bids group by all') }}
)

select distinct bids.market, round, coalesce(usual, bidder) as bidder, bid, timestamp_ms, elapsed_s, covariates
from bids
left join spellings on bids.market = spellings.market and bidder = name
