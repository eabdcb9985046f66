select *
from {{ ref('int_procurement__flag_bids') }}
anti join (
    select contest
    from {{ ref('int_procurement__flag_contests') }}
    where len({{ setting('unpriced_procedures') }}) > 0
        and ({{ is_among('procedure', 'unpriced_procedures') }} or {{ is_among('modality', 'unpriced_procedures') }})
) using (contest)
where price is not null and is_submitted
