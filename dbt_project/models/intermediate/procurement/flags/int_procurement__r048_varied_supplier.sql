with supplies as (
    select winner as firm, tender, item_group
    from (select * from {{ ref('int_procurement__flag_contests') }} where item_group is not null)
    inner join {{ ref('int_procurement__flag_sole_wins') }} using (contest)
    where winner is not null

    union all

    select firms.firm, tender, left(item_code, {{ setting('r048_digits') }})
    from {{ ref('procurement__ocds_supplies') }} as supplies
    semi join {{ ref('int_procurement__flag_ocds_contests') }} using (tender)
    inner join {{ ref('int_procurement__flag_firms') }} as firms on supplies.firm = firms.written
),

suppliers as materialized (
    select firm, count(distinct item_group) as value
    from supplies
    group by firm
    having count(distinct tender) >= {{ setting('r048_min_tenders') }}
)

select firm, value, fence, is_outlier as is_raised
from ({{ outliers('suppliers', 'high', 'r048_fence') }})
