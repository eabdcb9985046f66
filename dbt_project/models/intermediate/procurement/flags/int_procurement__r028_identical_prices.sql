with bids as not materialized (
    select contest, price, firm, joint_bid from {{ ref('int_procurement__flag_priced_bids') }} where firm is not null
),

shared_prices as (
    select contest, price from bids group by all having min(firm) != max(firm)
),

bidders as (
    select contest, price, list_sort(list_distinct(list(firm))) as members
    from bids
    semi join shared_prices using (contest, price)
    group by contest, price, joint_bid, if(joint_bid is null, firm, null)
),

ties as (
    select contest, list_distinct(flatten(list(firms))) as firms
    from (select contest, flatten(list(members)) as firms from bidders group by contest, price having min(members) != max(members))
    group by contest
)

select contest, 1 as value, firms is not null as is_raised, firms
from (select contest from bids group by contest having min(firm) != max(firm))
left join ties using (contest)
