"""Red flags, in sentences."""

from analytics.findings.results import Results


def sentences(results: Results) -> list[str]:
    return []
