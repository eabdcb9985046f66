"""Leads and each market's verdict, in sentences."""

from analytics.findings.results import Results


def sentences(results: Results) -> list[str]:
    return []
