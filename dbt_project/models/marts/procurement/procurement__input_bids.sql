-- Rows that name no firm cannot be told to be repeats, so each stays a bid of its own.

select
    bids.market,
    bids.input_id,
    item_no,
    firm as written,
    bid,
    status,
    price,
    bool_or(won) as won,
    min(rank) as rank,
    min(covariates) as covariates,
    file_id,
    min(line) as line
from {{ ref('stg_procurement__bids') }} as bids
inner join {{ ref('procurement__input_items') }} as items
    on bids.input_id = items.input_id and bids.tender = items.tender and bids.item is not distinct from items.item
where set_aside is null
group by bids.market, bids.input_id, file_id, item_no, firm, bid, status, price, case when firm is null then line end
