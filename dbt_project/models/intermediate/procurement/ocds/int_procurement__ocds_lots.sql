{{ config(materialized='table') }}

select
    tender,
    {{ ocds_text('lot.id') }} as item,
    {{ ocds_latest_status('lot') }} as status,
    {{ ocds_latest('lot.tenderPeriod.startDate') }} as start_date,
    {{ ocds_latest('lot.tenderPeriod.endDate') }} as end_date,
    {{ ocds_latest_value('lot') }}
from (select tender, position, unnest(release.tender.lots) as lot from {{ ref('int_procurement__ocds_releases') }})
where item is not null
group by tender, item
