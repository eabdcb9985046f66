with signatures as (
    select distinct day, token, token_operator as operator
    from {{ ref('mev__operator_links') }}
    where kind = 'extra_data'
),

undelivered as (
    select day, slot, block_hash, {{ extra_data_token() }} as token from {{ ref('mev__blocks') }} where not is_delivered
)

select day, slot, block_hash, operator
from undelivered
inner join signatures using (day, token)
