with tenders as (
    select *, input_id as file_id from {{ source('raw', 'tenders') }}
    union all by name
    select * exclude (submitted_at, row_no) from {{ ref('procurement__ocds_bids') }}
),

wanted as (
    select [lower(strip_accents(modality)) for modality in {{ setting('modalities') }}] as modalities
)

select
    tenders.* replace (
        case when price > 0 then price end as price,
        case when reference_price > 0 then reference_price end as reference_price,
        lower(status) as status,
        case
            when set_aside is not null or len(modalities) = 0 then set_aside
            when not list_contains(modalities, lower(strip_accents(coalesce(modality, '')))) then 'other_modality'
        end as set_aside
    )
from tenders
cross join wanted
