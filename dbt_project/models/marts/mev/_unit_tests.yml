unit_tests:
  - name: mev_blocks_follow_the_chain_and_else_the_relays
    model: int_mev__chain
    given:
      - input: ref('stg_mev__headers')
        format: csv
        rows: |
          day,slot,block_hash,block_number
          2025-03-01,1,landed,10
          2025-03-01,3,local,11
      - input: ref('stg_mev__deliveries')
        format: csv
        rows: |
          day,slot,block_hash,block_number,builder_pubkey,value_wei,relay
          2025-03-01,1,landed,10,b,20000000000000000001,x
          2025-03-01,1,landed,10,a,20000000000000000001,y
          2025-03-01,2,missed,11,a,5,x
          2025-03-02,7,superseded,20,a,5,x
          2025-03-02,8,unconfirmed,20,a,6,x
    expect:
      format: csv
      rows: |
        slot,block_hash,is_delivered,builder_pubkey,value_wei,is_on_chain
        1,landed,true,a,20000000000000000001,true
        3,local,false,,,true
        8,unconfirmed,true,a,6,false

  - name: mev_timely_bids_are_keyed_positive_early_and_canonical
    model: int_mev__canonical_bids
    given:
      - input: source('run', 'settings')
        rows: [{cutoff_ms: 4000}]
      - input: ref('int_mev__slot_parents')
        rows: [{day: 2025-03-01, slot: 1, parent_hash: p}]
      - input: ref('stg_mev__bids')
        format: csv
        rows: |
          day,slot,builder_pubkey,value_wei,slot_offset_ms,parent_hash
          2025-03-01,1,on_the_cutoff,1,4000,p
          2025-03-01,1,late,1,4001,p
          2025-03-01,1,zero,0,0,p
          2025-03-01,1,,1,0,p
          2025-03-01,1,forked,1,0,q
          2025-03-01,1,untimed,1,,
          2025-03-01,2,parent_unknown,1,0,q
    expect:
      format: csv
      rows: |
        builder_pubkey,is_timely
        on_the_cutoff,true
        late,false
        zero,false
        untimed,true
        parent_unknown,true

  - name: mev_missed_slots_share_the_next_blocks_parent
    model: int_mev__slot_parents
    given:
      - input: ref('int_mev__chain')
        format: csv
        rows: |
          day,slot,block_number,block_hash,is_on_chain
          2025-03-01,1,10,a,true
          2025-03-01,3,11,b,true
          2025-03-01,9,15,c,true
    expect:
      format: csv
      rows: |
        slot,parent_hash
        1,
        2,a
        3,a
        9,

  - name: mev_leadership_is_exact_and_ties_go_to_the_earliest_then_the_lowest_key
    model: mev__conformed_bids
    given:
      - input: ref('mev__standing_bids')
        rows: []
      - input: ref('mev__panel')
        format: csv
        rows: |
          day,slot,builder_pubkey,value_wei,slot_offset_ms
          2025-03-01,1,a,100000000000000000,0
          2025-03-01,1,b,100000000000000001,9
          2025-03-01,2,a,5,9
          2025-03-01,2,b,5,0
          2025-03-01,2,c,5,0
    expect:
      format: csv
      rows: |
        round,bidder,is_leader
        1,a,false
        1,b,true
        2,a,false
        2,b,true
        2,c,false

  - name: mev_leapfrogs_count_direct_takeovers_once_a_slot
    model: int_mev__leapfrogs
    given:
      - input: ref('int_mev__canonical_bids')
        format: csv
        rows: |
          day,slot,builder_pubkey,value_wei,slot_offset_ms,is_timely
          2025-03-01,1,a,1,0,true
          2025-03-01,1,b,2,10,true
          2025-03-01,1,d,2,20,true
          2025-03-01,1,a,3,900,true
          2025-03-01,1,a,4,950,true
          2025-03-01,1,c,5,1900,true
          2025-03-01,1,d,6,9000,false
    expect:
      rows: [{bidder_a: a, bidder_b: b, leapfrog_rounds: 1}, {bidder_a: a, bidder_b: c, leapfrog_rounds: 1}]

  - name: mev_pairs_are_timed_on_one_clock_only
    model: mev__pair_timing
    given:
      - input: ref('int_mev__leapfrogs')
        rows: []
      - input: ref('mev__conformed_bids')
        format: csv
        rows: |
          day,round,bidder,time,clock
          2025-03-01,1,a,0,x
          2025-03-01,1,b,1000,x
          2025-03-01,2,a,0,x
          2025-03-01,2,b,0,y
    expect:
      rows: [{shared_rounds: 2, timed_rounds: 1, within_0s: 0, within_1s: 1, leapfrog_rounds: 0}]

  - name: mev_a_later_sighting_of_one_bid_is_a_duplicate
    model: mev__duplicate_bids
    given:
      - input: ref('int_mev__shortlisted_bids')
        format: csv
        rows: |
          day,slot,builder_pubkey,value_wei,block_hash,slot_offset_ms,input_id,line
          2025-03-01,1,a,5,h,20,f,1
          2025-03-01,1,a,5,h,10,f,2
          2025-03-01,1,b,5,h,10,f,3
          2025-03-01,1,c,5,,10,f,4
          2025-03-01,1,c,5,,20,f,5
          2025-03-01,1,c,5,,20,f,6
    expect:
      rows: [{line: 1}, {line: 6}]

  - name: mev_defaults_and_proposers_coinbases_are_no_evidence
    model: mev__key_evidence
    given:
      - input: source('run', 'settings')
        rows: [{min_shared_blocks: 0.002}]
      - input: ref('int_mev__shortlisted_bids')
        rows:
          - {day: 2025-03-01, block_hash: copied, builder_pubkey: a}
          - {day: 2025-03-01, block_hash: copied, builder_pubkey: b}
      - input: ref('int_mev__sightings')
        rows:
          - {day: 2025-03-01, slot: 1, builder_pubkey: a, bids: 1000}
          - {day: 2025-03-01, slot: 1, builder_pubkey: b, bids: 1000}
          - {day: 2025-03-01, slot: 9, builder_pubkey: b, bids: 1, coinbase: proposer_unknown}
      - input: ref('int_mev__chain')
        rows:
          - {day: 2025-03-01, slot: 1, block_hash: h1, extra_data: " Own Name ", coinbase: own}
          - {day: 2025-03-01, slot: 2, block_hash: h2, extra_data: Nethermind v1.30, coinbase: proposer}
      - input: ref('stg_mev__deliveries')
        format: csv
        rows: |
          day,slot,block_hash,builder_pubkey,proposer_fee_recipient
          2025-03-01,1,h1,a,proposer
          2025-03-01,2,h2,b,proposer
          2025-03-01,2,h2,c,proposer
    expect:
      format: csv
      rows: |
        builder_pubkey,kind,token
        a,seen,a
        b,seen,b
        c,seen,c
        a,extra_data,own name
        a,coinbase,own
        c,shared_block,b
