{#
    The operator map of a market whose only evidence is the user's labels.
    `bids` has market and bidder. A bidder that the labels give two names stays its own operator.
#}
{% macro labelled_operators(bids) %}

with bidders as (
    select distinct market, bidder from {{ bids }}
),

names as (
    select market, bidder, min(operator) as operator, count(distinct operator) > 1 as has_conflict
    from ({{ labels() }})
    where operator is not null
    group by all
)

select
    market,
    bidder,
    if(is_labelled, operator, bidder) as operator,
    is_labelled as is_identified,
    is_labelled,
    coalesce(has_conflict, false) as has_conflict
from (
    select *, coalesce(not has_conflict, false) as is_labelled
    from bidders
    left join names using (market, bidder)
)

{% endmacro %}
