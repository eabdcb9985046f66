-- An award to several suppliers does not tell which of them supplies what.
select distinct {{ setting('market') }} as market, tender, suppliers[1] as firm, unnest(item_codes) as item_code
from {{ ref('int_procurement__ocds_lot_awards') }}
where state = 'made' and len(suppliers) = 1
