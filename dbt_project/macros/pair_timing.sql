{#
    How close in time each pair bids, as counts that add up over days. `bids` has the partition column `by`,
    and round, bidder, time (ms) and clock. Only times from the same clock are compared.
#}
{% macro pair_timing(bids, by) %}

with gaps as (
    select
        a.{{ by }},
        a.bidder as bidder_a,
        b.bidder as bidder_b,
        case when a.clock is not distinct from b.clock then abs(a.time - b.time) end as gap_ms
    from {{ bids }} as a
    inner join {{ bids }} as b on a.{{ by }} = b.{{ by }} and a.round = b.round and a.bidder < b.bidder
)

select
    {{ by }},
    bidder_a,
    bidder_b,
    count(*) as shared_rounds,
    count(gap_ms) as timed_rounds
    {%- for seconds in [0, 1, 2, 4] %},
    coalesce(sum((gap_ms <= {{ seconds * 1000 }})::integer), 0) as within_{{ seconds }}s
    {%- endfor %}
from gaps
group by {{ by }}, bidder_a, bidder_b

{% endmacro %}
