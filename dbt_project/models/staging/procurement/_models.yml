models:
  - name: stg_procurement__bids
    description: One row per raw row, with placeholder prices as null and other modalities set aside.
