"""Traces of collusion that need no convictions to start from, and the search that turns them into leads."""
