"""Small simulated markets with planted conduct, written as source-format files."""
