"""The page: every market's findings, then its figures, then the provenance."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from analytics.findings import sentences_of
from analytics.findings.words import short_keys
from bidaudit.findings import latest_results
from bidaudit.report.agents import coupling
from bidaudit.report.concentration import concentration
from bidaudit.report.coverage import Coverage, Partition, coverage, partitions_by_market
from bidaudit.report.dependence import dependence
from bidaudit.report.headlines import Headline, headlines
from bidaudit.report.market import Market
from bidaudit.report.parts import Section, on_day
from bidaudit.report.provenance import provenance
from bidaudit.report.screens import screens
from bidaudit.text import plain
from warehouse.catalog import Catalog
from warehouse.errors import Refused
from warehouse.privacy import CpfMask

_KINDS = {
    "mev": "MEV-Boost auctions",
    "procurement": "Tenders",
    "llm": "Language-model bidding",
    "auctions": "Repeated auctions",
}


class Chapter(NamedTuple):
    """A market that has never been published has coverage alone."""

    name: str
    kind: str
    coverage: Coverage
    headlines: Sequence[Headline] = ()
    findings: Sequence[str] = ()
    sections: Sequence[Section] = ()
    provenance: Section | None = None


def page(catalog: Catalog) -> str:
    con, is_masked = catalog.con, catalog.mask_cpfs
    mask = CpfMask.of(con) if is_masked else str

    def fit_to_show(text: str) -> str:
        return plain(short_keys(mask(text)))

    partitions = partitions_by_market(con)
    if not partitions:
        raise Refused(
            f"{catalog.home} holds no bids to report on.\nBring some in with:  bidaudit add or update"
        )
    published = {m.results.market: Market(con, m.domain, m.results, fit_to_show) for m in latest_results(con)}
    chapters = [_chapter(rows, published.get(name)) for name, rows in partitions.items()]
    [(is_simulated,)] = con.execute("select is_simulated from quality.workspace").fetchall()
    return (
        _templates(fit_to_show)
        .get_template("report.html")
        .render(
            chapters=chapters,
            is_simulated=is_simulated,
            is_masked=is_masked,
            today=on_day(datetime.now(UTC).date()),
            version=version("bidaudit"),
        )
    )


def _chapter(partitions: Sequence[Partition], market: Market | None) -> Chapter:
    opening = partitions[0].market, _KINDS[partitions[0].domain], coverage(partitions, market)
    if market is None:
        return Chapter(*opening)
    findings = sentences_of(market.domain, market.results)
    return Chapter(*opening, headlines(market), findings, _sections(market), provenance(market))


def _sections(market: Market) -> list[Section]:
    if market.domain == "llm":
        return [coupling(market)]
    own = screens(market) if market.domain == "procurement" else []
    return [*own, concentration(market), dependence(market)]


def _templates(fit_to_show: Callable[[str], str]) -> Environment:
    """Whatever a template prints is made fit to show and then escaped, so no text can miss either."""
    return Environment(
        loader=PackageLoader("bidaudit.report"),
        autoescape=True,
        finalize=lambda value: value if isinstance(value, Markup) else fit_to_show(str(value)),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
