{{ config(materialized='table') }}

with keys as (
    select * from {{ ref('int_mev__key_owners') }}
),

uses as (
    select day, owner, is_impostor, kind, node, token, links.first_seen, first_sightings, sightings
    from {{ ref('int_mev__links') }} as links
    inner join keys using (day, builder_pubkey)
    where kind in ('extra_data', 'coinbase')
),

-- A mark belongs to the operator that uses it most.
marks as (
    select day, node, first(owner order by is_impostor, sightings desc, owner) as owner
    from (select day, node, owner, is_impostor, sum(sightings) as sightings from uses group by all)
    group by all
),

-- An operator goes by the first name that it signed with, which later days cannot change.
signatures as (
    select day, owner, first(name order by is_alias desc, first_seen, sightings desc, name) as signature
    from (
        select day, owner, name, is_alias, first_seen, sum(first_sightings) as sightings
        from uses
        semi join marks using (day, node, owner)
        inner join {{ ref('int_mev__names') }} using (token)
        where kind = 'extra_data' and not is_impostor
        group by all
    )
    group by all
),

named as (
    select day, owner, label, first_key, coalesce(label, signature, first_key) as name
    from (
        select day, owner, label, first(builder_pubkey order by first_seen, builder_pubkey) as first_key
        from keys
        group by all
    )
    left join signatures using (day, owner)
),

-- Sharing a name is no link, so a name that is taken twice is told apart by the key.
operators as (
    select
        day,
        owner,
        if(label is null and count(*) over (partition by day, lower(name)) > 1, name || ' (' || first_key || ')', name)
            as operator
    from named
)

select day, node, operator
from (select day, builder_pubkey as node, owner from keys union all select day, node, owner from marks)
inner join operators using (day, owner)
