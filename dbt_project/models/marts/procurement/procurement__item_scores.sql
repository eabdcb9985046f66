-- A score without an item is that of every item of its tender.
select scores.market, screen, item_id, max(score) as score
from {{ source('raw', 'scores') }} as scores
inner join {{ ref('procurement__item_details') }} as items
    on scores.tender = items.tender and coalesce(scores.item = items.item, scores.item is null)
where score is not null
group by all
