{{ config(materialized='table') }}

with tokens as (
    select distinct token from {{ ref('mev__key_evidence') }} where kind = 'extra_data'
),

aliases as (
    select 1 as priority, key as name, value ->> '$' as pattern from json_each({{ setting('aliases') }})
    union all
    values
        (2, 'Flashbots', '^illuminate d\w+ d\w+$'),
        (2, 'bobthebuilder', '^bob ?the ?builder\b'),
        (2, 'BTCS', '\bbtcs\.com\b'),
        (2, 'rsync', '^@?rsync-?builder\b')
),

aliased as (
    select token, first(name order by priority, name) as alias
    from tokens
    inner join aliases on regexp_matches(token, pattern, 'i')
    group by all
),

-- Builders dress one name in many ways: "by @oak", "https://oak", "oak v1.2", "oak (north)".
undressed as (
    select
        token,
        regexp_replace(token, '^((built |powered )?by )?(@|https?://)?(www\.)?', '')
            .regexp_replace('\s*\([^()]*\)$', '')
            .regexp_replace('[\s/_-]+(v\d+|v?\d+\.\d)[\w.+-]*$', '') as bare
    from tokens
)

select token, coalesce(alias, nullif(bare, ''), token) as name, alias is not null as is_alias
from undressed
left join aliased using (token)
