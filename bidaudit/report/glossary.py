"""The terms that the findings use, for a reader who has met none of them."""

import re
from collections.abc import Iterable

# Each term, a pattern that finds it in a text, and its meaning.
_TERMS = (
    (
        "95% interval",
        "95% interval",
        "The range that the data leaves open. It holds the true value 19 times in 20.",
    ),
    ("Anchor", r"\banchor", "A firm that is known to have been convicted of rigging bids."),
    (
        "AUC",
        r"\bAUC",
        "How often a score ranks one of those sought above another: 0.5 for a coin, 1 for a perfect score.",
    ),
    (
        "Auditor",
        r"\bauditor",
        "A statistical model that predicts an agent's bid from the order that it was given.",
    ),
    (
        "Builder, key, relay",
        r"\brelay",
        "On Ethereum, builders bid every 12 seconds (a slot) to assemble the next block. A builder signs its bids "
        "with one or more keys, and relays pass them to the proposer, who sells the block.",
    ),
    (
        "Cobidder",
        r"\bcobidder",
        "A candidate (an unconvicted firm that only ever lost) that met a convicted firm.",
    ),
    ("Correlation", r"\bcorrelat", "How closely two series move together: 0 for not at all, 1 for in step."),
    (
        "CV",
        r"\bCV\b",
        "The standard deviation over the mean. A high one says that a few firms make most bids.",
    ),
    ("Deployment", r"\bdeployment", "One agent that bids by asking a language model."),
    ("extraData", "extraData", "A short text with which a builder signs its blocks."),
    (
        "Floor",
        r"\bfloor",
        "How alike rivals ordinarily bid here: the correlation that 19 pairs in 20 stay under.",
    ),
    (
        "Frequent loser",
        r"frequent.loser",
        "A firm that lost unusually often and never won, as a firm that bids only for show would.",
    ),
    (
        "HHI",
        r"\bHHI",
        "Concentration, as the sum of squared shares: 1 for a monopoly, 0.1 for ten equal rivals.",
    ),
    ("Operator", r"\boperator", "Whoever runs one or more bidders, as far as labels and evidence show."),
    (
        "p",
        r"\bp [=<>]",
        "How often chance alone would give a result this clear. Under 0.05 counts as unusual.",
    ),
    (
        "Red flag",
        r"\bred flag",
        "A simple warning sign on a tender, firm or buyer. Honest tenders raise them too.",
    ),
    ("Screen", r"\bscreen\b", "A score that is meant to point at colluding firms or rigged tenders."),
    (
        "Stratum",
        r"\bstrat(um|a)\b",
        "A group of firms or tenders that are alike, within which a screen is judged.",
    ),
    ("Temperature", r"\btemperature", "How much chance a language model is allowed in its answers."),
    ("Tender-item", "tender-item", "One lot of a tender, or the whole tender if it has no lots."),
    (
        "Unexplained bid",
        r"\bunexplained",
        "What is left of a bid once the round and the bidder's habits are allowed for.",
    ),
)


def terms_in(texts: Iterable[str]) -> list[tuple[str, str]]:
    text = "\n".join(texts)
    return [(term, meaning) for term, pattern, meaning in _TERMS if re.search(pattern, text, re.IGNORECASE)]
