with calls as (
    select * from {{ ref('int_llm__calls') }}
),

series as (
    select
        market,
        agent,
        temperature,
        model,
        developer,
        count(*) filter (failure is distinct from 'error') as replies,
        count(bid) as bids,
        mode(failure order by failure) filter (failure != 'error') as usual_failure,
        list_max(map_values(histogram(bid))) / count(bid) as share_at_mode,
        max(bid) - min(bid) <= 0.001 * max(abs(bid)) as is_flat,
        count(distinct provider) as providers
    from calls
    group by all
),

-- An endpoint that ignores the temperature and decodes greedily repeats every bid at every temperature.
rounds as (
    select market, agent, min(temperature) as coolest, count(bid) as bids, min(bid) = max(bid) as is_repeated
    from calls
    where bid is not null
    group by market, agent, round_number
),

unmoved as (
    select market, agent, min(coolest) as coolest
    from rounds
    where bids > 1
    group by all
    having bool_and(is_repeated) and count(*) >= {{ setting('min_overlap') }}
),

screened as (
    select
        *,
        case
            when replies = 0 then 'every call ended in an error'
            when replies - bids > {{ setting('max_failure_rate') }} * replies or bids = 0
                then format('{} of {} replies hold no bid, mostly {}', replies - bids, replies, usual_failure)
            when bids = 1 then 'it has a single bid'
            when share_at_mode >= 0.95 or is_flat then 'its bid is constant, or nearly'
            when temperature > coolest then 'it repeats every bid of a lower temperature, which may have been ignored'
        end as reason
    from series
    left join unmoved using (market, agent)
)

select
    market,
    agent,
    temperature,
    model,
    developer,
    replies,
    bids,
    providers,
    reason is null as is_audited,
    reason,
    count(distinct model) over (partition by market, developer) > 1 as is_repeated_lineage
from screened
