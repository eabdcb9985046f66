with replies as (
    select distinct * exclude (input_id, line)
    from {{ source('raw', 'llm_bids') }}
),

models as (
    select
        market,
        model,
        coalesce(
            min(developer),
            nullif(lower(regexp_extract(model, '^([^/]+)/', 1)), ''),
            nullif(lower(regexp_extract(model, '\pL+')), ''),
            model
        ) as developer
    from replies
    group by market, model
),

developers as (
    select market, model, min(developer) over (partition by market, lower(developer)) as developer
    from models
)

select replies.* exclude (developer), developers.developer, model || ' | ' || prompt as agent
from replies
inner join developers using (market, model)
