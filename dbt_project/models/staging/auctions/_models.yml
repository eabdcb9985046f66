models:
  - name: stg_auctions__bids
    description: One row per distinct bid, however often it was given.
    columns:
      - {name: bidder, description: "Who bid, in the usual spelling where several are merged."}
