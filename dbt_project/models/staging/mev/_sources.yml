sources:
  - name: raw
    tables:
      - name: mev_bids
      - name: mev_headers
      - name: mev_deliveries
      - name: mev_profits
