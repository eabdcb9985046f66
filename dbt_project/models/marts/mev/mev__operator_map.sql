-- Nothing but what the audits need, so that they are recomputed only when the map itself changes.
select
    day,
    builder_pubkey as bidder,
    operator,
    label is not null or len(evidence) > 0 as is_identified,
    label is not null as is_labelled,
    has_conflict
from {{ ref('mev__operator_history') }}
where day - last_seen < {{ setting('window_days') }}
