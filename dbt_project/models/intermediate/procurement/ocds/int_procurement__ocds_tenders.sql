{{ config(materialized='table') }}

select
    tender,
    any_value(ocid) as ocid,
    {{ ocds_latest_status('release.tender') }} as status,
    {{ ocds_latest('release.tender.procurementMethod') }} as modality,
    {{ ocds_latest('release.tender.procurementMethodDetails') }} as procedure,
    try_cast({{ ocds_latest('release.tender.numberOfTenderers') }} as integer) as stated_tenderers,
    {{ ocds_latest('release.tender.tenderPeriod.startDate') }} as start_date,
    {{ ocds_latest('release.tender.tenderPeriod.endDate') }} as end_date,
    {{ ocds_latest('release.date') }} as release_date,
    {{ ocds_latest_value('release.tender') }}
from {{ ref('int_procurement__ocds_releases') }}
group by tender
