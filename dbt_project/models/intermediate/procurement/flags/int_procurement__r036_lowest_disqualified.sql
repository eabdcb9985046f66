with awarded as (
    select contest from {{ ref('int_procurement__flag_judged_bids') }} where won
    union all
    select contest from {{ ref('int_procurement__flag_ocds_contests') }} where awards > 0
)

select contest, 1 as value, min(price) filter (status = 'disqualified') = min(price) as is_raised
from {{ ref('int_procurement__flag_priced_bids') }}
semi join awarded using (contest)
where {{ setting('lowest_wins') }} and exists (from {{ ref('int_procurement__flag_judged_bids') }})
group by contest
having bool_or(is_valid)
