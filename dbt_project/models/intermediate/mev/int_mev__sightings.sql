{{ config(materialized='table') }}

select day, slot, builder_pubkey, relay, coinbase, proposer_fee_recipient, count(*) as bids
from {{ ref('stg_mev__bids') }}
group by all
