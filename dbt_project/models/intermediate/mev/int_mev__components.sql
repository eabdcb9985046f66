{{ config(materialized='table') }}

with recursive edges as (
    select day, builder_pubkey as source, node as target, sightings from {{ ref('int_mev__links') }}
    union all
    select day, node, builder_pubkey, sightings from {{ ref('int_mev__links') }}
),

-- Labels spread outwards one link at a time and never overwrite each other, so two never merge.
-- A node that two labels reach at once goes to the one with more sightings behind it.
labelled (day, node, label) using key (day, node) as (
    select day, builder_pubkey, label from {{ ref('int_mev__key_labels') }} where label is not null
    union all
    select day, target, first(label order by support desc, label)
    from (
        select edges.day, edges.target, frontier.label, sum(edges.sightings) as support
        from labelled as frontier
        inner join edges on edges.day = frontier.day and edges.source = frontier.node
        anti join recurring.labelled as reached on reached.day = edges.day and reached.node = edges.target
        group by all
    )
    group by all
),

-- What no label reaches falls into plain connected components, each known by its lowest key.
unlabelled (day, node, root) using key (day, node) as (
    select day, builder_pubkey, builder_pubkey
    from {{ ref('int_mev__links') }}
    anti join labelled using (day, node)
    where kind = 'seen'
    union all
    select edges.day, edges.target, min(frontier.root)
    from unlabelled as frontier
    inner join edges on edges.day = frontier.day and edges.source = frontier.node
    left join recurring.unlabelled as known on known.day = edges.day and known.node = edges.target
    where known.root is null or frontier.root < known.root
    group by all
)

select day, node, label, null as root from labelled
union all
select day, node, null, root from unlabelled
