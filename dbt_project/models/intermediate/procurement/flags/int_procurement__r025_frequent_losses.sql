with valid as not materialized (
    select contest, firm, firm = winner as won
    from {{ ref('int_procurement__flag_bids') }}
    inner join {{ ref('int_procurement__flag_sole_wins') }} using (contest)
    where is_valid and joint_bid is null and firm is not null and winner is not null
),

-- A firm counts once in a contest. The panel has seen to that for tables, which spares their many rows a distinct.
records as materialized (
    select firm, count(*) as bids, avg(won::integer) as value
    from (select * from valid where contest >= 0 union all select distinct * from valid where contest < 0)
    group by firm
),

busy as (
    select {{ unbiased_quantile('sorted', 'share') }} as from_bids
    from (select list_sort(list(bids)) as sorted, {{ setting('r025_percentile') }} / 100 as share from records)
)

select firm, value, fence, is_outlier and bids >= from_bids as is_raised
from ({{ outliers('records', 'low', 'r025_fence') }})
cross join busy
