{{ labelled_operators(ref('auctions__bids')) }}
