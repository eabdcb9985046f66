models:
  - name: stg_auctions__bids
    description: One row per distinct bid, however often it was given.
