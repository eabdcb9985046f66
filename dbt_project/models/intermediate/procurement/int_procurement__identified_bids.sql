select input_id, item_no, firm_id, price, won, bid, status, rank, covariates, file_id, line
from {{ ref('procurement__input_bids') }}
inner join (select written, firm_id from {{ ref('procurement__firm_ids') }} where firm_id is not null) using (written)
