{{ labelled_operators(ref('procurement__conformed_bids')) }}
