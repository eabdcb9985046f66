unit_tests:
  - name: procurement_entries_merge_inputs_and_keep_the_lowest_bid
    model: procurement__entries
    given:
      - input: source('run', 'settings')
        rows: [{market: m}]
      - input: ref('int_procurement__numbered_items')
        rows: [{input_id: a, item_no: 1, item_id: 0}, {input_id: b, item_no: 7, item_id: 0}]
      - input: ref('int_procurement__identified_bids')
        format: csv
        rows: |
          input_id,item_no,firm_id,price,won
          a,1,0,12,false
          a,1,0,10,false
          b,7,0,12,true
          b,7,0,,false
          b,7,1,,false
    expect:
      rows:
        - {item_id: 0, firm_id: 0, won: true, price: 10, bid_rows: 2}
        - {item_id: 0, firm_id: 1, won: false, price: null, bid_rows: 0}

  - name: procurement_cells_fall_back_on_the_margins_that_remain
    model: procurement__items
    given:
      - input: ref('procurement__item_details')
        format: csv
        rows: |
          item_id,tender,date,buyer,item_group,item_code
          0,T1,2020-01-01,B,G,x
          1,T1,2020-01-01,B,G,
          2,T2,2020-06-01,B,G,
          3,T3,2020-06-01,,G,
          4,T4,,,,
      - input: ref('int_procurement__anonymous_bids')
        rows: []
      - input: ref('procurement__entries')
        rows: [{item_id: 0}, {item_id: 1}, {item_id: 2}, {item_id: 3}, {item_id: 4}]
    expect:
      format: csv
      rows: |
        item_id,tender_id,buyer_id,cell_coarse,cell_medium,cell_strict
        0,0,0,0,0,0
        1,0,0,0,0,1
        2,1,0,0,0,1
        3,2,,0,1,2
        4,3,,1,2,3

  - name: procurement_frequent_losers_reach_the_median_plus_one_and_a_half_ranges
    model: procurement__firms
    given:
      - input: ref('procurement__firm_ids')
        format: sql
        rows: select 'm' as market, range as firm_id, range::varchar as firm, null as firm_name from range(6)
      - input: ref('procurement__entries')
        format: sql
        rows: |
          select range as firm_id, unnest(range([1, 1, 2, 3, 5, 9][range + 1])) as item_id, range = 5 as won
          from range(6)
      - input: ref('procurement__anchors')
        rows: [{firm_id: 1}, {firm_id: null}]
    expect:
      format: csv
      rows: |
        tenders_count,is_always_loser,is_frequent_loser,is_anchor
        1,true,false,false
        1,true,false,true
        2,true,false,false
        3,true,false,false
        5,true,true,false
        9,false,false,false

  - name: procurement_an_excluded_case_takes_its_firms_along
    model: procurement__anchors
    given:
      - input: source('run', 'settings')
        format: sql
        rows: select ['old'] as excluded_cases
      - input: source('raw', 'anchors')
        rows: [{firm: a, case_id: old}, {firm: b, case_id: old}, {firm: b, case_id: new}, {firm: z}]
      - input: ref('int_procurement__listed_ids')
        rows: [{written: a, firm: A, firm_id: 0}, {written: b, firm: B, firm_id: 1}, {written: z, firm: Z}]
      - input: ref('procurement__firm_ids')
        rows: [{firm: A, firm_id: 0, is_marked: true}, {firm: C, firm_id: 2, is_marked: true}]
    expect:
      rows:
        - {firm: B, firm_id: 1, case_id: new}
        - {firm: C, firm_id: 2, case_id: null}
        - {firm: Z, firm_id: null, case_id: null}

  - name: procurement_rounds_follow_the_dates_and_one_item_stands_for_a_tender
    model: procurement__conformed_bids
    given:
      - input: source('run', 'settings')
        rows: [{lowest_wins: true}]
      - input: ref('procurement__items')
        format: csv
        rows: |
          item_id,tender_id,date
          0,0,2021-01-01
          1,1,2020-01-01
          2,2,2019-01-01
          3,0,2021-01-01
      - input: ref('procurement__firm_ids')
        rows: [{firm_id: 0, firm: A}, {firm_id: 1, firm: B}]
      - input: ref('procurement__entries')
        format: csv
        rows: |
          item_id,firm_id,price,won
          0,0,5,false
          0,1,5,true
          1,0,3,false
          1,1,4,true
          2,0,,true
          3,0,7,true
    expect:
      format: csv
      rows: |
        round,bidder,is_leader,is_independent
        1,A,true,true
        1,B,false,true
        2,A,false,true
        2,B,true,true
        3,A,true,false

  - name: procurement_a_joint_bid_has_one_price_and_a_void_bid_none
    model: procurement__entries
    given:
      - input: source('run', 'settings')
        rows: [{market: m}]
      - input: ref('int_procurement__numbered_items')
        rows: [{input_id: a, item_no: 1, item_id: 0}]
      - input: ref('int_procurement__identified_bids')
        format: csv
        rows: |
          input_id,item_no,firm_id,price,won,bid,status,line
          a,1,0,100,true,x,,1
          a,1,1,100,true,x,,2
          a,1,1,90,false,y,,3
          a,1,2,90,false,y,,4
          a,1,3,1,false,,withdrawn,5
          a,1,4,2,false,,disqualified,6
          a,1,4,130,false,,valid,7
    expect:
      format: csv
      rows: |
        firm_id,price,stated_price,bid,line
        0,100,100,x,1
        1,,100,x,2
        2,90,90,,4
        3,,1,,5
        4,130,130,,7
