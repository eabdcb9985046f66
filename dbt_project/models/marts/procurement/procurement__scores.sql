select market, 'frequent_loser' as screen, firm_id, ln(1 + tenders_count) as score
from {{ ref('procurement__firms') }}

union all

-- A legal entity is as suspect as its most suspect establishment.
select market, screen, firm_id, max(score) as score
from {{ source('raw', 'scores') }} as scores
inner join {{ ref('int_procurement__listed_ids') }} as ids on scores.firm = ids.written
where firm_id is not null and score is not null
group by all
