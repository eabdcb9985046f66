select
    market,
    dense_rank() over (partition by market order by temperature, round_number) as round,
    agent as bidder,
    bid,
    null::double as time,
    row_number() over (partition by market, temperature, round_number order by bid desc, agent) = 1 as is_leader,
    features as covariates
from {{ ref('llm__bids') }}
where is_audited
