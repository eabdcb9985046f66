models:
  - name: stg_mev__bids
    description: One row per sighting of a bid, timed from the start of its slot.
  - name: stg_mev__headers
    description: One row per block on the chain, with what all its sightings say of it.
  - name: stg_mev__deliveries
    description: One row per distinct report of a delivered payload.
  - name: stg_mev__labels
    description: One row per distinct label of a builder key.
