select day, slot, operator, value_wei, builder_profit_wei
from {{ ref('mev__blocks') }}
inner join {{ ref('mev__operator_history') }} using (day, builder_pubkey)
