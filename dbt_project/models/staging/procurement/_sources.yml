sources:
  - name: raw
    tables:
      - name: tenders
      - name: anchors
      - name: scores
  - name: run
    tables:
      - name: receipts
        description: The rows read and rejected of each input.
