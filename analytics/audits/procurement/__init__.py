"""Audits of a procurement market."""
