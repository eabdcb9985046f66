"""Seeded markets with planted conduct, as frames."""
