"""Simulated markets whose truth is known, and the claims that are calibrated on them."""
