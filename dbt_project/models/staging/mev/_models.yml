models:
  - name: stg_mev__bids
    description: One row per sighting of a bid, timed from the start of its slot.
    columns:
      - {name: slot_offset_ms, description: "When the bid was received, in milliseconds from the start of the slot."}
  - name: stg_mev__headers
    description: One row per block on the chain, with what all its sightings say of it.
  - name: stg_mev__deliveries
    description: One row per distinct report of a delivered payload.
    columns:
      - {name: slot_offset_ms, description: "When the winning bid was received, in milliseconds from the start of the slot."}
  - name: stg_mev__labels
    description: One row per distinct label of a builder key.
    columns:
      - {name: operator, description: "Who runs the key; null for a catch-all such as unknown."}
      - {name: is_impostor, description: "The label says that the key passes itself off as another builder."}
