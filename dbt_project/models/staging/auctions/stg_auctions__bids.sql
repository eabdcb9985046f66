select distinct market, round, bidder, bid, timestamp_ms, elapsed_s, covariates
from {{ source('raw', 'auction_bids') }}
