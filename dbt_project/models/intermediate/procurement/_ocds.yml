models:
  - name: int_procurement__ocds_release_order
    description: One row per release, with the tender that it belongs to and its place in the merge.
    columns:
      - {name: tender, description: "The ocid, followed by the tender's id or a number where different tenders share it."}
      - {name: position, description: "The release's number in the market. A later release has a higher one."}
  - name: int_procurement__ocds_releases
    description: One row per parsed release, with its tender and position.
  - name: int_procurement__ocds_tenders
    description: One row per tender, with the last value of each of its fields.
    columns:
      - &status {name: status, description: "Its finalStatus, or else its status, in lower case."}
      - {name: modality, description: "The procurementMethod."}
      - {name: procedure, description: "The procurementMethodDetails."}
      - {name: stated_tenderers, description: "The numberOfTenderers."}
      - &start {name: start_date, description: "Start of the period for bids, as written."}
      - &end {name: end_date, description: "End of the period for bids, as written."}
      - {name: release_date, description: "Date of its last release, as written."}
      - &amount {name: amount, description: "Its value; null unless that is a number above zero."}
      - &currency {name: currency, description: "The currency of its value, in upper case."}
  - name: int_procurement__ocds_lots
    description: One row per tender and lot, with the last value of each of its fields.
    columns:
      - {name: item, description: "The lot's id."}
      - *status
      - *start
      - *end
      - *amount
      - *currency
  - name: int_procurement__ocds_bids
    description: One row per merged bid, or per tenderer of a tender that details no bids.
    columns:
      - {name: bid_no, description: "Its number within the tender."}
      - {name: id, description: "The bid's id, or the tenderer's ids and name."}
      - &lots {name: lots, description: "The ids of the lots that it names."}
      - &date {name: date, description: "Its date, as written."}
      - {name: status, description: "valid, pending, disqualified or withdrawn; null if it is not given or not known."}
      - {name: stated_in, description: "The position of the last release that gives it."}
      - {name: is_bid, description: "It is no invitation, draft or expression of interest."}
      - *amount
      - *currency
      - {name: parties, description: "Its tenderers, as written."}
      - &listed_in {name: listed_in, description: "The position of the release that lists those parties."}
  - name: int_procurement__ocds_awards
    description: One row per merged award.
    columns:
      - {name: award_no, description: "Its number within the tender."}
      - *lots
      - *date
      - {name: state, description: "made, pending or void."}
      - {name: bid_ids, description: "The ids of the bids that its contracts relate to, or else that it does."}
      - {name: item_codes, description: "The classifications of its items."}
      - *amount
      - {name: parties, description: "Its suppliers, as written."}
      - *listed_in
  - name: int_procurement__ocds_mentions
    description: One row per mention of a tenderer, supplier, buyer or procuring entity, completed from the tender's parties.
    columns:
      - {name: role, description: "tenderer, supplier, buyer or procuring_entity."}
      - {name: holder_no, description: "The number of the bid or award that mentions it."}
      - {name: party_id, description: "The id under which the publisher lists it."}
      - {name: name, description: "Its name, or else its legal name."}
      - {name: identifier, description: "Its identifier, as scheme and id."}
      - {name: other_identifiers, description: "Its additional identifiers, likewise."}
      - {name: is_firm, description: "It is a tenderer or a supplier."}
      - {name: name_key, description: "Its name without case, accents, spaces and punctuation."}
  - name: int_procurement__ocds_lasting_ids
    description: One row per id of a firm or buyer that means the same party in every tender.
  - name: int_procurement__ocds_parties
    description: One row per party of a bid, an award or a tender, under the id that it has across the market.
    columns:
      - {name: party, description: "Its identifier, lasting id or name."}
  - name: int_procurement__ocds_award_lots
    description: One row per award, with its suppliers and the lots that it names or implies.
    columns:
      - {name: lots, description: "The lots that it names, or else those that its bids or suppliers imply."}
      - {name: suppliers, description: "The ids that its suppliers have across the market."}
  - name: int_procurement__ocds_lot_bids
    description: One row per bid and contest that it entered.
    columns:
      - &item {name: item, description: "The lot; null where the tender is one contest."}
      - {name: firms, description: "The ids that its tenderers have across the market."}
      - {name: is_whole, description: "The tender is one contest, since a bid or an award has no lot."}
      - {name: priced_in, description: "The currency of its price, if it has one."}
      - {name: price, description: "Its amount, where that can be compared with its rivals'."}
  - name: int_procurement__ocds_lot_awards
    description: One row per contest and award that was made or is pending. A cancelled tender or lot has none.
    columns: [*item]
  - name: int_procurement__ocds_winners
    description: One row per contest, supplier and winning bid.
    columns:
      - {name: supplier, description: "The supplier; null if the award names none."}
      - {name: bid_no, description: "The bid that won; null if it is not listed or cannot be told."}
      - {name: listed_in, description: "The position of the last release that lists the supplier."}
