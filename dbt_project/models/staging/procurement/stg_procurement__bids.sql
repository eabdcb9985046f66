select
    * replace (
        case when price > 0 then price end as price,
        case when reference_price > 0 then reference_price end as reference_price,
        coalesce(
            set_aside,
            case
                when len(modalities) > 0 and not list_contains(modalities, coalesce(modality, '')) then 'other_modality'
            end
        ) as set_aside
    )
from {{ source('raw', 'tenders') }}
cross join (select {{ setting('modalities') }} as modalities)
