sources:
  - name: raw
    tables:
      - name: ocds_releases

models:
  - name: stg_procurement__ocds_releases
    description: One row per OCDS release, parsed.
    columns:
      - {name: release, description: "Its fields as nested text. One that the publisher set to null is empty text."}
