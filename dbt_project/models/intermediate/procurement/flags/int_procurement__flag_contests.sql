select
    item_id as contest,
    tender,
    item,
    buyer,
    null as procuring_entity,
    modality,
    modality as procedure,
    coalesce(item_group, left(item_code, {{ setting('r048_digits') }})) as item_group
from {{ ref('procurement__item_details') }}
anti join {{ ref('int_procurement__flag_skipped_items') }} using (item_id)

union all

select contest, tender, item, buyer, procuring_entity, modality, procedure, null
from {{ ref('int_procurement__flag_ocds_contests') }}
