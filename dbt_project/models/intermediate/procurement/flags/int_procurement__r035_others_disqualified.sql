with contests as (
    select
        contest,
        {{ only_value('if(is_valid, firm, null)') }} as only_valid,
        {{ only_value('if(won, firm, null)') }} as only_winner,
        len(list_distinct(list(firm) filter (is_disqualified or is_valid))) - 1 as value
    from {{ ref('int_procurement__flag_judged_bids') }}
    anti join (select contest from {{ ref('int_procurement__flag_ocds_contests') }} where has_pending_award) using (contest)
    group by contest
    having bool_or(won) and count(firm) filter (is_listed) > 0
)

select contest, value, only_valid = only_winner and value >= {{ setting('r035_min_disqualified') }} as is_raised, [only_winner] as firms
from contests
