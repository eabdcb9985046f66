"""Regression, sensitivity to confounders, and survival."""
