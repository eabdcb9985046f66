{{ config(materialized='table') }}

-- An item goes if the ids of all its bidders identify nobody. Only the few items with such an id are looked at.
with doubtful as (
    select distinct input_id, item_no
    from {{ ref('procurement__input_bids') }}
    semi join (select written from {{ ref('procurement__firm_ids') }} where firm_id is null) using (written)
),

emptied as (
    select * from doubtful
    except
    select input_id, item_no from {{ ref('int_procurement__identified_bids') }} semi join doubtful using (input_id, item_no)
    except
    select input_id, item_no from {{ ref('procurement__input_bids') }} where written is null
)

select input_id, item_no, (dense_rank() over (order by tender, item) - 1)::integer as item_id
from {{ ref('procurement__input_items') }}
anti join emptied using (input_id, item_no)
