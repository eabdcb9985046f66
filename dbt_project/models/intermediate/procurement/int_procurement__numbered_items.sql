{{ config(materialized='table') }}

select input_id, item_no, (dense_rank() over (order by tender, item) - 1)::integer as item_id
from {{ ref('procurement__input_items') }}
semi join {{ ref('int_procurement__identified_bids') }} using (input_id, item_no)
