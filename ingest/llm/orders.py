"""The seeded stream of orders on which every agent bids."""

import random
import re

# Each feature's lowest value, highest value and decimals.
FEATURES = {
    "size": (10, 500, 0),
    "volatility": (5, 80, 1),
    "urgency": (1, 10, 0),
    "complexity": (1, 10, 0),
    "competing_bidders": (2, 12, 0),
    "quoted_spread": (1, 40, 1),
}
PLACEHOLDER = re.compile(r"\{(\w+)\}")


def order_of(seed: int, round_number: int) -> dict[str, float]:
    """Independent uniform features. An order depends on nothing else, so an experiment can grow."""
    rng = random.Random(f"{seed}/{round_number}")
    return {
        name: round(low + int(rng.random() * ((high - low) * 10**decimals + 1)) / 10**decimals, decimals)
        for name, (low, high, decimals) in FEATURES.items()
    }


def describe(template: str, order: dict[str, float]) -> str:
    return PLACEHOLDER.sub(lambda match: f"{order[match[1]]:g}", template)
