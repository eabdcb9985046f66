select
    day,
    operator,
    count(*) as blocks,
    count(*) / sum(count(*)) over (partition by day) as share,
    sum(value_wei) as value_wei,
    count(builder_profit_wei) as profit_blocks,
    sum(builder_profit_wei) as profit_wei,
    sum(greatest(-builder_profit_wei, 0)) filter (builder_profit_wei is not null) as subsidy_wei
from {{ ref('int_mev__wins') }}
group by day, operator
