{{ config(materialized='table') }}

select item_id
from {{ ref('procurement__item_details') }}
semi join {{ ref('procurement__ocds_contests') }} using (tender)

union all

select item_id
from {{ ref('procurement__items') }}
semi join (
    select modality
    from (select distinct modality from {{ ref('procurement__items') }})
    where {{ is_among('modality', 'unflagged_procedures') }}
) using (modality)
