{{ config(materialized='table') }}

-- The panel leaves out what nobody won, and flags need that too. So these are numbered apart from it, below zero.
select *, -row_number() over (order by tender, item)::integer as contest
from {{ ref('procurement__ocds_contests') }}
where not is_cancelled
    and {{ passes_filter('modality', 'modalities') }}
    and not {{ is_among('procedure', 'unflagged_procedures') }}
    and not {{ is_among('modality', 'unflagged_procedures') }}
