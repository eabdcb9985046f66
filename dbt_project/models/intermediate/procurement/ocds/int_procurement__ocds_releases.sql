select ocid, tender, position, release
from {{ ref('stg_procurement__ocds_releases') }}
inner join {{ ref('int_procurement__ocds_release_order') }} using (input_id, line)
