"""Language-model bids: the collector that asks for them, and the readers that take them in."""
