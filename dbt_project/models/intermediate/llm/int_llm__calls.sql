{{ config(materialized='table') }}

with replies as (
    select *, failure is not distinct from 'error' as is_error
    from {{ ref('stg_llm__replies') }}
),

calls as (
    select *, count(distinct (bid, features)) filter (bid is not null) over call > 1 as is_conflicting
    from replies
    window call as (partition by market, agent, temperature, session, round)
    qualify row_number() over (call order by is_error, bid, failure, answer, reply_id, features, categories, cost) = 1
)

select
    * exclude (is_error, is_conflicting) replace (
        if(is_conflicting, null, bid) as bid,
        if(is_conflicting, 'conflicting', failure) as failure
    ),
    dense_rank() over (
        partition by market
        order by
        {% for name in ['session', 'round'] %}
            try_cast(regexp_extract({{ name }}, '(\d+)\D*$', 1) as hugeint), {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    ) as round_number
from calls
