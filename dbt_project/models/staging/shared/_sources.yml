sources:
  - name: run
    description: Small tables that the runner puts beside the data.
    tables:
      - name: settings
        description: One row, with a column for each setting that the step depends on.
      - name: partitions
        description: The days or the market being built.
  - name: raw
    tables:
      - name: labels
      - name: spellings
