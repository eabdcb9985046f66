models:
  - name: procurement__bid_screens
    description: >
      One row per tender-item with a positive price, screening the lowest bid of each firm, b1 <= ... <= bn.
      A screen is null where it is undefined.
    data_tests:
      - grain: {arguments: {columns: [market, item_id]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: item_id, data_type: integer, description: "The tender-item; see procurement.items."}
      - {name: bids, data_type: integer, description: "Firms with a positive price, n."}
      - {name: cv, data_type: double, description: "Sample standard deviation over the mean."}
      - {name: spread, data_type: double, description: "(bn - b1) / b1."}
      - {name: diffp, data_type: double, description: "(b2 - b1) / b1."}
      - {name: rd, data_type: double, description: "b2 - b1 over the sample standard deviation of b2 to bn."}
      - {name: rdnor, data_type: double, description: "b2 - b1 over the mean gap between neighbouring bids."}
      - {name: skewness, data_type: double, description: "Sample skewness with the small-sample correction, from three bids."}
      - {name: kurtosis, data_type: double, description: "Sample excess kurtosis with the small-sample correction, from four bids."}
      - {name: ks, data_type: double, description: "Kolmogorov-Smirnov distance from the uniform distribution on [b1, bn]."}

unit_tests:
  - name: procurement_bid_screens_are_null_where_undefined
    model: procurement__bid_screens
    given:
      - input: ref('procurement__bids')
        format: csv
        rows: |
          market,item_id,firm_id,price
          m,0,0,6
          m,0,1,2
          m,0,2,4
          m,1,0,0.1
          m,1,1,0.1
          m,1,2,0.1
          m,1,3,0.1
          m,2,0,5
          m,2,1,0
          m,3,0,
    expect:
      rows:
        - {item_id: 0, bids: 3, cv: 0.5, spread: 2, diffp: 1, rdnor: 1, skewness: 0, kurtosis: null}
        - {item_id: 1, bids: 4, cv: 0, spread: 0, diffp: 0, rdnor: null, skewness: null, kurtosis: null}
        - {item_id: 2, bids: 1, cv: null, spread: null, diffp: null, rdnor: null, skewness: null, kurtosis: null}
