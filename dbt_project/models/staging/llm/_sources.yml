sources:
  - name: raw
    tables:
      - name: llm_bids
