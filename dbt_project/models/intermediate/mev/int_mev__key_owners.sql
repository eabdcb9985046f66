{{ config(materialized='table') }}

with keys as (
    select *
    from {{ ref('int_mev__keys') }}
    inner join {{ ref('int_mev__groups') }} using (day, builder_pubkey)
),

habits as (
    select day, builder_pubkey, node from {{ ref('int_mev__habits') }}
),

labels as (
    select day, key_group, label, sum(sightings) as sightings from keys where label is not null group by all
),

labelled_marks as (
    select distinct day, node, label from habits inner join keys using (day, builder_pubkey)
),

-- Labels never merge. Where a group has several, a key takes the one with which it shares most marks, then the larger.
inherited as (
    select day, builder_pubkey, first(label order by shared_marks desc, sightings desc, label) as label
    from (
        select keys.day, keys.builder_pubkey, labels.label, labels.sightings, count(labelled_marks.node) as shared_marks
        from keys
        inner join labels using (day, key_group)
        left join habits using (day, builder_pubkey)
        left join labelled_marks
            on labelled_marks.day = keys.day and labelled_marks.node = habits.node and labelled_marks.label = labels.label
        group by all
    )
    group by all
)

select
    day,
    builder_pubkey,
    first_seen,
    is_impostor,
    coalesce(keys.label, inherited.label) as label,
    coalesce('label:' || coalesce(keys.label, inherited.label), key_group) as owner
from keys
left join inherited using (day, builder_pubkey)
