{{ config(materialized='table') }}

with habits as (
    select * from {{ ref('int_mev__habits') }}
),

marks as (
    select day, node, sum(weight) as weight, sum(sightings) as sightings from habits group by all
),

shared as (
    select day, own.node, other.node as parent, sum(own.weight) as weight, sum(other.sightings) as sightings
    from habits as own
    inner join habits as other using (day, builder_pubkey)
    group by all
),

-- A mark follows one heavier mark at most, so no chain of small links can join two large operators. The keys
-- that use both must hold three quarters of its weight, and must have used the heavier one more than in passing.
followers as (
    select shared.day, shared.node, first(parent order by heavier.weight desc, parent) as parent
    from shared
    inner join marks as lighter on lighter.day = shared.day and lighter.node = shared.node
    inner join marks as heavier on heavier.day = shared.day and heavier.node = shared.parent
    where
        (heavier.weight, heavier.node) > (lighter.weight, lighter.node)
        and shared.weight * 4 >= lighter.weight * 3
        and shared.sightings >= least(heavier.sightings / 100, 30)
    group by all
),

parents as (
    select day, node, parent from marks left join followers using (day, node)
)

-- A key whose marks lie in two trees is a bridge. It joins neither, but only the keys that bridge the same two.
select
    day,
    builder_pubkey,
    keys.sightings,
    coalesce(string_agg(distinct root, ' + ' order by root), builder_pubkey) as mark_group
from {{ ref('int_mev__keys') }} as keys
left join habits using (day, builder_pubkey)
left join ({{ roots('parents') }}) using (day, node)
group by day, builder_pubkey, keys.sightings
