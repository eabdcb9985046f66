-- Every sum runs over a sorted list, so no result depends on row order or threads.

with bids as (
    select * from {{ ref('procurement__bids') }}
),

sorted as (
    select market, item_id, list_sort(list(price)) as prices
    from bids
    where price > 0
    group by market, item_id
),

-- Measured from the lowest bid, equal bids have a deviation of exactly zero.
gaps as (
    select
        market,
        item_id,
        len(prices) as n,
        prices[1] as lowest,
        [price - prices[1] for price in prices] as gaps
    from sorted
),

moments as (
    select
        *,
        gaps[2] as first_gap,
        nullif(gaps[-1], 0) as width,
        list_avg(gaps) as mean_gap,
        list_stddev_samp(gaps) as deviation,
        nullif(list_stddev_samp([gap - gaps[2] for gap in gaps[2:]]), 0) as losers_deviation
    from gaps
),

standardised as (
    select *, [(gap - mean_gap) / nullif(deviation, 0) for gap in gaps] as z_scores
    from moments
)

select
    market,
    item_id,
    n::integer as bids,
    deviation / (lowest + mean_gap) as cv,
    case when n >= 2 then gaps[-1] / lowest end as spread,
    first_gap / lowest as diffp,
    first_gap / losers_deviation as rd,
    first_gap / (width / (n - 1)) as rdnor,
    case when n >= 3 then
        n / ((n - 1) * (n - 2)) * list_sum([z * z * z for z in z_scores])
    end as skewness,
    case when n >= 4 then
        n * (n + 1) / ((n - 1) * (n - 2) * (n - 3)) * list_sum([z * z * z * z for z in z_scores])
        - 3 * (n - 1) * (n - 1) / ((n - 2) * (n - 3))
    end as kurtosis,
    list_max([greatest(i / n - gap / width, gap / width - (i - 1) / n) for gap, i in gaps]) as ks
from standardised
