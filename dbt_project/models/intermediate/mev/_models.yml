models:
  - name: int_mev__slot_parents
    description: One row per slot whose canonical parent the chain headers tell.
  - name: int_mev__timely_bids
    description: >
      The timing filter. One row per positive, keyed bid that came before the cut-off and builds on the
      canonical parent, where those are known.
  - name: int_mev__repeated_bids
    description: One row per sighting of a bid whose block may have been sighted more than once.
  - name: int_mev__leapfrogs
    description: One row per day and pair of keys, with the slots in which one took the top directly from the other.
  - name: int_mev__sightings
    description: One row per slot, key, relay and pair of fee recipients among the bids.
  - name: int_mev__links
    description: One row per day being built and piece of evidence seen up to that day.
  - name: int_mev__key_labels
    description: One row per day and key that the user's labels name on that day.
  - name: int_mev__components
    description: The operator label union. One row per day and node, with the label or lowest key it is joined to.
  - name: int_mev__node_operators
    description: One row per day and node (a key, an extraData or a coinbase), with its operator's name.
