-- Only pairs that can be scored are counted, which spares most of the work in a market of rare bidders.
with regulars as (
    select market, round, bidder, time, clock
    from {{ ref('auctions__conformed_bids') }}
    qualify
        count(*) over (partition by market, bidder) >= {{ setting('min_overlap') }}
        and count(time) over (partition by market) > 0
)

select *, null::bigint as leapfrog_rounds
from ({{ pair_timing('regulars', 'market') }})
where shared_rounds >= {{ setting('min_overlap') }}
