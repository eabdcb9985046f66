models:
  - name: procurement__anchors
    description: One row per anchor and case, without the excluded cases.
    data_tests:
      - grain: {arguments: {columns: [market, firm, case_id], nullable: [case_id]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: firm_id, data_type: integer, description: "The firm's number; null if the anchor matches no firm that bid."}
      - {name: firm, data_type: varchar, description: "The firm's id after cleaning."}
      - {name: firm_name, data_type: varchar, description: "The alphabetically first name given for it."}
      - {name: id_kind, data_type: varchar, description: "cnpj, restored_cnpj, cpf, cnpj_or_cpf, raiz, foreign or as_written; sentinel, masked, scientific and invalid identify nobody."}
      - {name: case_id, data_type: varchar, description: "The case in which it was a defendant."}
      - {name: conduct_start, data_type: date, description: "First day of the conduct."}
      - {name: conduct_end, data_type: date, description: "Last day of the conduct."}

  - name: procurement__firms
    description: One row per firm that entered a tender.
    data_tests:
      - grain: {arguments: {columns: [market, firm_id]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: firm_id, data_type: integer, description: "The firm, numbered from 0 in the order of its id."}
      - {name: firm, data_type: varchar, description: "The firm's id after cleaning."}
      - {name: firm_name, data_type: varchar, description: "The alphabetically first name given for it."}
      - {name: tenders_count, data_type: integer, description: "Tender-items that it entered (T)."}
      - {name: wins, data_type: integer, description: "Tender-items that it won."}
      - {name: losses, data_type: integer, description: "Tender-items that it entered and others won."}
      - {name: is_always_loser, data_type: boolean, description: "It has a loss and no win."}
      - {name: is_frequent_loser, data_type: boolean, description: "An always-loser whose losses are at least the always-losers' median plus 1.5 interquartile ranges."}
      - {name: is_anchor, data_type: boolean, description: "It is an adjudicated cartel member."}

  - name: procurement__scores
    description: One row per screen and firm that it scores.
    data_tests:
      - grain: {arguments: {columns: [market, screen, firm_id]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: screen, data_type: varchar, description: "frequent_loser, which is ln(1 + T), or a column of the scores that were added."}
      - {name: firm_id, data_type: integer, description: "The firm, numbered from 0 in the order of its id."}
      - {name: score, data_type: double, description: "Higher is more suspect."}

  - name: procurement__item_scores
    description: One row per screen of tenders and tender-item that it scores.
    data_tests:
      - grain: {arguments: {columns: [market, screen, item_id]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: screen, data_type: varchar, description: "A column of the scores that were added."}
      - {name: item_id, data_type: integer, description: "The tender-item, numbered from 0 in the order of tender and item."}
      - {name: score, data_type: double, description: "Higher is more suspect."}
