with operators as (
    select * from {{ ref('int_mev__node_operators') }}
)

select
    links.day,
    builder_pubkey,
    kind,
    token,
    of_key.operator,
    of_token.operator as token_operator,
    of_key.operator = of_token.operator as is_applied,
    first_seen,
    last_seen,
    sightings
from {{ ref('int_mev__links') }} as links
inner join operators as of_key on of_key.day = links.day and of_key.node = links.builder_pubkey
inner join operators as of_token on of_token.day = links.day and of_token.node = links.node
where kind != 'seen'
