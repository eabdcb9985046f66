"""Bids and blocks of the MEV-Boost market, from files and from the network."""
