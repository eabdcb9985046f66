{{ config(materialized='table') }}

-- A firm that bid only where nobody won has no number in the panel, so it gets one below zero.
select written, firm as label, coalesce(firm_id, -dense_rank() over (order by firm))::integer as firm
from {{ ref('procurement__firm_ids') }} as ids
where ids.firm is not null
