"""The MEV-Boost market in sentences: its blocks, then its bids."""

from analytics.findings import dependence
from analytics.findings.results import Results


def sentences(results: Results) -> list[str]:
    return _blocks(results)


def _blocks(results: Results) -> list[str]:
    if (blocks := results.get("blocks")) and blocks.value is None:
        return [f"Market shares could not be audited: {blocks.reason}."]
    delivered = results.get("delivered_blocks")
    if not (delivered and delivered.n):
        return []
    if not delivered.value:
        return [f"None of the {delivered.n:,} blocks is known to have been delivered by a relay."]
    return [
        f"Relays delivered {delivered.value:,.0f} of {delivered.n:,} blocks "
        f"({results.value('delivered_share'):.1%}), worth {results.value('delivered_eth'):,.1f} ETH.",
        *dependence.concentration(results, "delivered", "delivered blocks", "keys"),
    ]
