models:
  - name: int_mev__chain
    description: One row per canonical block, with what the relays report of it.
    columns:
      - {name: is_delivered, description: "A relay delivered this very block."}
      - {name: relays, description: "The relays that delivered it."}
      - {name: is_on_chain, description: "A chain header confirms it."}
      - {name: reported_offset_ms, description: "The winning bid's earliest receipt by the block files, in milliseconds from the start of the slot."}
  - name: int_mev__slot_parents
    description: One row per slot whose canonical parent the chain headers tell.
    columns:
      - {name: slot, description: "A slot that has a block, or is known to have been missed."}
      - {name: block_slot, description: "The first slot from this one on that has a block."}
      - {name: parent_hash, description: "Hash of the block on which a valid bid in this slot builds."}
  - name: int_mev__canonical_bids
    description: One row per keyed bid that builds on the canonical parent, where that is known.
    columns:
      - {name: is_timely, description: "The timing filter: the bid is positive, and did not come after the cut-off."}
  - name: int_mev__shortlisted_bids
    description: One row per sighting of a bid whose block may have been sighted more than once, or may have won.
  - name: int_mev__books
    description: One row per slot, key and order book, to which the day's bids are reduced.
    columns:
      - {name: book, description: "The relay; null for the archive, whose relays count as one book."}
      - {name: highest, description: "The key's highest timely bid, negated, with its earliest receipt."}
      - {name: standing, description: "The key's latest bid up to the arrival of the winning bid."}
      - {name: peak_wei, description: "The key's highest bid up to the arrival of the winning bid."}
  - name: int_mev__leapfrogs
    description: One row per day and pair of keys, with the slots in which one took the top directly from the other.
    columns:
      - {name: bidder_a, description: "The lower key."}
      - {name: bidder_b, description: "The higher key."}
      - {name: leapfrog_rounds, description: "Slots in which one took the top of the book directly from the other."}
  - name: int_mev__sightings
    description: One row per slot, key, relay and pair of fee recipients among the bids.
    columns:
      - {name: bids, description: "Sightings of such bids."}

  - name: int_mev__names
    description: One row per extraData, with the name that it spells.
    columns:
      - {name: name, description: "The alias that matches it, else the text without handle, version or bracket."}
      - {name: is_alias, description: "An alias rule gave the name."}
  - name: int_mev__links
    description: One row per day being built and piece of evidence seen up to that day.
    columns:
      - {name: node, description: "What the key is linked to: a key, or a mark (a name in extraData, or a coinbase)."}
      - {name: first_seen, description: "The first day with this evidence."}
      - {name: last_seen, description: "The latest day with this evidence."}
      - {name: sightings, description: "How often it has been seen."}
      - {name: first_sightings, description: "How often it was seen on its first day."}
  - name: int_mev__keys
    description: One row per day and key seen so far, with what the user's labels say of it on that day.
    columns:
      - {name: label, description: "Its name in the labels, if they give exactly one."}
      - {name: has_two_labels, description: "The labels give it two names."}
      - {name: is_impostor, description: "The labels call it an impostor, so none of its links count."}
  - name: int_mev__habits
    description: One row per day, key and mark that the key uses at least a tenth of the time.
    columns:
      - {name: weight, description: "The key's size, times the mark's share of the key's marks of that kind."}
  - name: int_mev__mark_groups
    description: One row per day and key, with the group that names and coinbases put it in.
    columns:
      - {name: mark_group, description: "The group's heaviest mark; two of them for a bridge; the key itself if it has no mark."}
  - name: int_mev__groups
    description: One row per day and key, with its group once shared blocks have joined groups too.
    columns:
      - {name: key_group, description: "The largest of the mark groups that were joined."}
  - name: int_mev__key_owners
    description: The operator label union. One row per day and key, with the label or group that it belongs to.
    columns:
      - {name: label, description: "The key's own label, else that of its group."}
      - {name: owner, description: "Identifies the operator within the day: its label, else its group."}
  - name: int_mev__node_operators
    description: One row per day and node (a key or a mark), with its operator's name.
    columns:
      - {name: node, description: "A key, a name in extraData, or a coinbase."}
      - {name: operator, description: "The operator that runs the key, or uses the mark most."}

  - name: int_mev__wins
    description: One row per delivered block whose key is known, with its operator.
  - name: int_mev__relayed_blocks
    description: One row per canonical block and relay that delivered it.
    columns:
      - {name: relay, description: "The relay, under one name however its sources spell it."}
      - {name: is_sole, description: "No other relay delivered the block."}
