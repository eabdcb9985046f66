with dated as (
    select contest, winner_submitted_at > deadline as is_raised
    from {{ ref('int_procurement__flag_periods') }}
    where winner_submitted_at is not null
),

-- Of several winners in OCDS, only those that were late themselves are named.
late_winners as (
    select contest, firm
    from {{ ref('int_procurement__flag_ocds_bids') }}
    inner join {{ ref('int_procurement__flag_ocds_contests') }} using (contest)
    where won and submitted_at > deadline
    union
    select contest, winner from {{ ref('int_procurement__flag_sole_wins') }} semi join (from dated where is_raised) using (contest)
)

select contest, 1 as value, is_raised, firms
from dated
left join (select contest, list(firm) as firms from late_winners group by contest) using (contest)
