with bids as not materialized (
    select * from {{ ref('int_procurement__flag_judged_bids') }} where is_submitted
),

of_firms as materialized (
    select firm, avg(is_disqualified::integer) as value
    from bids
    where firm is not null
    group by firm
    having count(*) >= {{ setting('r038_min_firm_bids') }}
),

-- A buyer receives a consortium's bid once.
received as materialized (
    select buyer, procuring_entity, sum(bids) as bids, sum(disqualified) as disqualified
    from (
        select
            contest,
            count(*) filter (joint_bid is null) + count(distinct joint_bid) as bids,
            count(*) filter (joint_bid is null and is_disqualified) + count(distinct joint_bid) filter (is_disqualified) as disqualified
        from bids
        group by contest
    )
    inner join {{ ref('int_procurement__flag_contests') }} using (contest)
    group by all
),

{% for role in ['buyer', 'procuring_entity'] %}
of_{{ role }} as (
    select {{ role }} as buyer, sum(disqualified) / sum(bids) as value
    from received
    where received.{{ role }} is not null
    group by received.{{ role }}
    having sum(bids) >= {{ setting('r038_min_buyer_bids') }}
),
{% endfor %}

-- A body that is both keeps the verdict that it has as a buyer.
of_bodies as (
    select * from ({{ outliers('of_buyer', 'high', 'r038_fence', spare_usual=false) }})
    union all
    select * from ({{ outliers('of_procuring_entity', 'high', 'r038_fence', spare_usual=false) }}) anti join of_buyer using (buyer)
)

select firm, null as buyer, value, fence, is_outlier as is_raised from ({{ outliers('of_firms', 'high', 'r038_fence', spare_usual=false) }})
union all
select null, buyer, value, fence, is_outlier from of_bodies
