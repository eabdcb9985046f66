{{ config(materialized='table') }}

with members as (
    select * from {{ ref('int_mev__mark_groups') }}
),

sizes as (
    select day, mark_group as node, sum(sightings) as sightings from members group by all
),

trusted as (
    select day, builder_pubkey, mark_group
    from members
    inner join {{ ref('int_mev__keys') }} using (day, builder_pubkey)
    where not is_impostor
),

shared as (
    select
        links.day,
        unnest([a.mark_group, b.mark_group]) as node,
        unnest([b.mark_group, a.mark_group]) as parent,
        links.sightings
    from {{ ref('int_mev__links') }} as links
    inner join trusted as a on a.day = links.day and a.builder_pubkey = links.builder_pubkey
    inner join trusted as b on b.day = links.day and b.builder_pubkey = links.token
    where kind = 'shared_block'
),

-- The blocks that two groups both submitted must be in proportion to the smaller, and more than a stray few.
ties as (
    select shared.day, shared.node, parent, larger.sightings as parent_size
    from shared
    inner join sizes as smaller on smaller.day = shared.day and smaller.node = shared.node
    inner join sizes as larger on larger.day = shared.day and larger.node = shared.parent
    where (larger.sightings, larger.node) > (smaller.sightings, smaller.node)
    group by shared.day, shared.node, parent, larger.sightings, smaller.sightings
    having
        sum(shared.sightings) >= {{ setting('min_shared_blocks') }} * smaller.sightings
        and sum(shared.sightings) >= least(smaller.sightings / 10, 5)
),

largest as (
    select day, node, first(parent order by parent_size desc, parent desc) as parent from ties group by all
),

-- A group that is tied to two larger ones, which are not tied to each other, is a bridge and joins neither.
bridges as (
    select ties.day, ties.node
    from ties
    inner join largest on largest.day = ties.day and largest.node = ties.node and largest.parent != ties.parent
    anti join ties as direct on direct.day = ties.day and direct.node = ties.parent and direct.parent = largest.parent
),

parents as (
    select day, node, parent
    from sizes
    left join (select * from largest anti join bridges using (day, node)) using (day, node)
)

select members.day, builder_pubkey, root as key_group
from members
inner join ({{ roots('parents') }}) as rooted on rooted.day = members.day and rooted.node = members.mark_group
