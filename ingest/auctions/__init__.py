"""A user's own repeated auction."""
