select
    {{ setting('market') }} as market,
    flag,
    subject_kind,
    sum(subjects)::bigint as tested,
    count(raised) as raised,
    min(fence) as fence
from {{ ref('int_procurement__flag_checks') }}
group by flag, subject_kind
