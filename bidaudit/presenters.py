"""How each domain is told. Only the standard library and DuckDB load with this, so that an idle run stays quick."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from analytics.findings import summaries
from analytics.findings.results import Results
from bidaudit.mev_findings import latest_sentences
from warehouse.duck import Connection


class Presenter(NamedTuple):
    """What the command line and the report know of a domain.

    `sections` and `bids` name functions of `bidaudit.report`, as "module:NAME". A domain without
    `bids` has no dossiers. `shared_out` says what its bidders compete for, and `unit` what one contest is called.
    A domain that `is_daily` has many periods, of which the latest window is told unless another is asked for.
    `tell_latest` then takes the place of its topics' sentences, since it may draw on earlier periods.
    """

    title: str
    summarise: Callable[[Results], summaries.Summary]
    sections: tuple[str, ...]
    shared_out: Mapping[str, str] = {}
    unit: str = "round"
    bids: str | None = None
    is_daily: bool = False
    tell_latest: Callable[[Connection, Results], list[str]] | None = None


PRESENTERS = {
    "mev": Presenter(
        "MEV-Boost auctions",
        summaries.of_open_auctions,
        ("builders:over_time", "concentration:by_day", "charts:declared", "dependence:dependence"),
        {"delivered": "delivered blocks", "leadership": "best bids"},
        is_daily=True,
        tell_latest=latest_sentences,
    ),
    "procurement": Presenter(
        "Tenders",
        summaries.of_sealed_bids,
        ("screens:screens", "charts:declared", "concentration:as_a_whole", "dependence:dependence"),
        {"awards": "awards", "awards_value": "awarded value"},
        unit="tender",
        bids="bids:of_tenders",
    ),
    "llm": Presenter("Language-model bidding", summaries.of_agents, ("agents:coupling", "charts:declared")),
    "auctions": Presenter(
        "Repeated auctions",
        summaries.of_sealed_bids,
        ("charts:declared", "concentration:as_a_whole", "dependence:dependence"),
        {"leadership": "best bids"},
        bids="bids:of_auctions",
    ),
}
