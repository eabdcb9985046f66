select
    calls.market,
    calls.agent,
    calls.temperature,
    session,
    round,
    round_number,
    calls.model,
    prompt,
    calls.developer,
    bid,
    features,
    categories,
    is_audited,
    served_model,
    provider
from {{ ref('int_llm__calls') }} as calls
inner join {{ ref('llm__roster') }} as roster
    on
        calls.market = roster.market
        and calls.agent = roster.agent
        and calls.temperature is not distinct from roster.temperature
where bid is not null
