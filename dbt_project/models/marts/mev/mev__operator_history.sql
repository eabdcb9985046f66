with keys as (
    select *, builder_pubkey as node from {{ ref('int_mev__keys') }}
),

links as (
    select day, builder_pubkey, if(kind = 'shared_block', kind, kind || ' ' || token) as evidence, is_applied
    from {{ ref('mev__operator_links') }}
    union
    select day, token, kind, is_applied
    from {{ ref('mev__operator_links') }}
    where kind = 'shared_block'
),

evidence as (
    select
        day,
        builder_pubkey,
        list(evidence order by evidence) filter (is_applied) as evidence,
        not bool_and(is_applied) as has_unapplied_link
    from links
    group by all
)

select
    day,
    builder_pubkey,
    operator,
    label,
    coalesce(evidence.evidence, []) as evidence,
    coalesce(has_unapplied_link, false) or has_two_labels as has_conflict,
    first_seen,
    last_seen
from keys
inner join {{ ref('int_mev__node_operators') }} using (day, node)
left join evidence using (day, builder_pubkey)
