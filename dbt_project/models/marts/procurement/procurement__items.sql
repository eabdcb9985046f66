-- A missing margin is a value of its own, so a cell falls back on the margins that remain.

with details as not materialized (
    select *, year(date)::integer as year from {{ ref('procurement__item_details') }}
),

tenders as (
    select tender, (row_number() over (order by tender) - 1)::integer as tender_id
    from (select distinct tender from details)
),

cells as (
    select
        *,
        {% for margin in ['buyer', 'item_group', 'item_code'] -%}
        case when {{ margin }} is not null then dense_rank() over (order by {{ margin }}) - 1 end::integer as {{ margin }}_id,
        {% endfor -%}
        (dense_rank() over (order by item_group, year) - 1)::integer as cell_coarse,
        (dense_rank() over (order by item_group, year, buyer) - 1)::integer as cell_medium,
        (dense_rank() over (order by item_group, item_code, year, buyer) - 1)::integer as cell_strict
    from (select distinct item_group, item_code, year, buyer from details)
),

entrants as (
    select item_id, true as is_named, bid, price, won from {{ ref('procurement__entries') }}
    union all
    select item_id, false, null, price, won from {{ ref('int_procurement__anonymous_bids') }}
),

contests as (
    select
        item_id,
        count(*) filter (is_named)::integer as bidders,
        (count(*) - count(bid) + count(distinct bid))::integer as bids,
        min(price) filter (won) as winning_price
    from entrants
    group by item_id
)

select
    market,
    item_id,
    tender_id,
    date,
    details.year,
    buyer_id,
    item_group_id,
    item_code_id,
    modality,
    reference_price,
    winning_price,
    currency,
    bidders,
    bids,
    cell_coarse,
    cell_medium,
    cell_strict,
    collusive
from details
inner join tenders using (tender)
inner join contests using (item_id)
inner join cells
    on (details.item_group is not distinct from cells.item_group)
    and (details.item_code is not distinct from cells.item_code)
    and (details.year is not distinct from cells.year)
    and (details.buyer is not distinct from cells.buyer)
