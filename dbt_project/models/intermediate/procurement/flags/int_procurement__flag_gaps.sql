{{ config(materialized='table') }}

with contests as (
    select
        contest,
        any_value(winner) as winner,
        min(price) filter (won) as winning_price,
        min({'price': price, 'is_joint': joint_bid is not null, 'firm': firm}) filter (not won and (firm = winner) is not true) as runner_up
    from {{ ref('int_procurement__flag_priced_bids') }}
    inner join {{ ref('int_procurement__flag_sole_wins') }} using (contest)
    where is_valid
    group by contest
)

-- Where a cheaper valid bid lost, price did not decide, and the gap means nothing.
select contest, winner, runner_up.firm as runner_up, (runner_up.price - winning_price) / winning_price as value
from contests
where contests.runner_up.price >= winning_price and not contests.runner_up.is_joint and {{ setting('lowest_wins') }}
