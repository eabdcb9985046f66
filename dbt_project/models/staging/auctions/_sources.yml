sources:
  - name: raw
    tables:
      - name: auction_bids
