"""What the audits measure, and how it is put into words.

Each topic is a module that declares its metrics and has a function `sentences(results)`. They import only
the standard library, so that printing findings stays quick.
"""

from types import ModuleType

from analytics.findings import dependence, flags, leads, llm, mev, robustness, screens
from analytics.findings.metric import Metric
from analytics.findings.results import Results

# Each domain's topics, in the order in which they are told.
TOPICS: dict[str, tuple[ModuleType, ...]] = {
    "mev": (mev, dependence),
    "procurement": (leads, screens, robustness, flags, dependence),
    "llm": (llm,),
    "auctions": (leads, dependence),
}


def sentences_of(domain: str, results: Results) -> list[str]:
    return [sentence for topic in TOPICS[domain] for sentence in topic.sentences(results)]


def metrics_of(topic: ModuleType) -> list[Metric]:
    """The metrics that a topic declares, whether singly or as the values of a dict."""
    values = (
        v for value in vars(topic).values() for v in (value.values() if isinstance(value, dict) else [value])
    )
    return list(dict.fromkeys(value for value in values if isinstance(value, Metric)))
