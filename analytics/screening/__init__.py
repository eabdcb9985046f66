"""Who could have met an anchor, who did, and what chance would have made of it."""
