{{ config(materialized='table') }}

select contest, min(firm) as winner
from {{ ref('int_procurement__flag_bids') }}
anti join (select contest from {{ ref('int_procurement__flag_ocds_contests') }} where awards > 1 or has_pending_award) using (contest)
where won
group by contest
having count(*) = 1 or min(firm) = max(firm)
