"""Each cartel screen under its conclusion, and what bidding often would score in its market."""

from functools import partial

from analytics.findings.screens import conclusion
from bidaudit.figures import screens as draw
from bidaudit.figures.marks import estimates
from bidaudit.report.market import Market, estimate, in_words
from bidaudit.report.parts import Makers, Picture, Section, picture, section
from bidaudit.report.ranked import top_firms

_AUCS = (
    ("Raw", "raw_auc", 0),
    ("Volume only", "scored_volume_only_auc", 1),
    ("Within stratum", "within_stratum_auc", 0),
    ("Chance within stratum", "chance_auc", 1),
)
_VOLUME = (
    "A firm that bids often is likelier to meet a convicted firm, whatever its conduct. So a screen that only "
    "counts tenders earns a high AUC, and the more unequal the counts, the higher."
)


def screens(market: Market) -> list[Section]:
    names = sorted(row.subject for row in market.results.all("scored_candidates") if row.subject)
    inflation = section("Bidding often", _VOLUME, {"The inflation surface": partial(_inflation, market)})
    return [*(_screen(market, name) for name in names), inflation]


def _screen(market: Market, screen: str) -> Section:
    makers: Makers = {
        "Raw, volume-only and within-stratum AUC": partial(_aucs, market, screen),
        "The screen against its null": partial(_null, market, screen),
        "Cost and recall": partial(_frontier, market, screen),
        "Top-ranked firms": partial(top_firms, market, screen),
    }
    row = market.results.get("conclusion", subject=screen)
    lead = conclusion(market.results, row).removeprefix(f"Screen {screen}: ") if row else ""
    return section(f"Screen {screen}", lead[:1].upper() + lead[1:], makers)


def _aucs(market: Market, screen: str) -> Picture:
    market.need("raw_auc", screen)
    rows = [
        mark
        for label, metric, kind in _AUCS
        for mark in estimate(label, market.results.get(metric, subject=screen), kind)
    ]
    return picture(
        estimates(rows, "AUC, with 95% intervals", ".2f", reference=0.5),
        in_words(rows, ".2f"),
        "The AUC is how often a cobidder outranks another candidate; a coin gives 0.5. Circles are the screen: "
        "among all candidates, and among those with equal opportunity. The square under each is what a score "
        "would earn with no knowledge of conduct.",
    )


def _null(market: Market, screen: str) -> Picture:
    draws = market.rows(f"select auc from audits.screen_nulls where {market.latest} and screen = ?", screen)
    if draws.is_empty():
        market.need("conclusion", screen)
    observed = market.need("within_stratum_auc", screen)
    return picture(
        draw.null_distribution(draws["auc"].to_list(), observed),
        f"The screen scores {observed:.2f}, and chance {market.need('chance_auc', screen):.2f} on average",
        f"The AUC after each of {draws.height:,} shuffles of the convicted firms among like tenders. "
        "A signal lies to the right of the dotted line.",
    )


def _frontier(market: Market, screen: str) -> Picture:
    recall = market.need("gate_recall", screen)
    rows = market.rows(
        f"from audits.cost_recall where {market.latest} and screen = ? and rerank_by = 'none'", screen
    )
    opened = 1 - market.need("gate_bid_row_reduction", screen)
    return picture(
        draw.frontier(rows),
        f"The screen finds {recall:.0%} of the cobidders by opening {opened:.0%} of the bids",
        "What going down the ranking finds, and what it costs. Busy firms have many bids, so a short list of "
        "firms can still be a long list of files.",
    )


def _inflation(market: Market) -> Picture:
    rows = market.rows(f"from audits.inflation_surface where {market.latest}")
    if rows.is_empty():
        market.need("volume_only_auc")
    cv, exact = market.need("participation_cv"), market.results.value("volume_only_auc")
    place = f"This market's coefficient of variation is {cv:.2f}"
    if exact is not None:
        place += (
            f" and its base rate {market.need('base_rate'):.2f}. There the model gives "
            f"{market.need('surface_auc'):.2f}; its own tender counts give {exact:.2f}"
        )
    return picture(
        draw.inflation(rows, cv),
        place,
        f"A model's AUC for a score that knows only how often a firm bids. The base rate is the share of "
        f"candidates that are cobidders. {place}.",
    )
