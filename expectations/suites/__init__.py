"""The gates of each domain."""
