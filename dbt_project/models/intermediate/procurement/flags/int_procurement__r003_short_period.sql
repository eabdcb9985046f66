-- A period that ends before it starts is a slip in the data, and no short period.
with periods as (
    select
        contest,
        floor(epoch(deadline - opened_at) / 86400) as days,
        coalesce(
            ({{ setting('r003_days_by_procedure') }}::json::map(varchar, integer))[procedure],
            {{ setting('r003_days') }}
        ) as minimum
    from {{ ref('int_procurement__flag_periods') }}
    where opened_at <= deadline and {{ passes_filter('modality', 'r003_modalities') }}
)

select contest, 1 as value, days < minimum as is_raised
from periods
