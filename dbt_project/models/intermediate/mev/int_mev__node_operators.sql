{{ config(materialized='table') }}

with components as (
    select * from {{ ref('int_mev__components') }}
),

signatures as (
    select day, root, token, sum(sightings) as sightings
    from {{ ref('int_mev__links') }}
    inner join components using (day, node)
    where kind = 'extra_data' and root is not null
    group by all
),

-- An unlabelled operator goes by the extraData it writes most often, or else by its lowest key.
names as (
    select day, label, root, coalesce(label, first(token order by sightings desc, token), root) as name
    from (select distinct day, label, root from components)
    left join signatures using (day, root)
    group by day, label, root
),

-- Sharing a name is no link, so a name that is taken twice is told apart by the key.
operators as (
    select
        day,
        label,
        root,
        if(label is null and count(*) over (partition by day, lower(name)) > 1, name || ' (' || root || ')', name)
            as operator
    from names
)

select components.day, node, operator
from components
inner join operators
    on
        operators.day = components.day
        and operators.label is not distinct from components.label
        and operators.root is not distinct from components.root
