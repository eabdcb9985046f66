"""Findings as sentences, made from `audits.results` alone."""
