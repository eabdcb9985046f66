"""Who bids alike: the correlations, their floor against chance, and the pairs that stand out."""

from functools import partial

import numpy as np
import polars as pl

from analytics.findings.words import counted
from bidaudit.figures.auctions import floor_by_rounds, heat_map
from bidaudit.figures.marks import Bar, bars
from bidaudit.report.market import Market, in_words
from bidaudit.report.parts import (
    Cell,
    Makers,
    Noted,
    NotShown,
    Picture,
    Section,
    Table,
    picture,
    section,
)
from warehouse.duck import literal

MAPPED_OPERATORS = 16
MAPPED_BIDDERS_EACH = 6
LISTED_PAIRS = 10
_LEAD = (
    "A bid's unexplained part is what remains once the round and the bidder's habits are accounted for. "
    "The floor is the correlation of those parts that 19 in 20 pairs stay under: the market's ordinary "
    "dependence."
)
_FLOORS = (
    ("Floor: all pairs", "floor_p95", "default"),
    ("Floor: different operators", "cross_operator_floor_p95", "default"),
    ("Floor: also apart in time", "cleaned_floor_p95", "default"),
    ("Chance: one pair", "sampling_threshold", "per_pair"),
    ("Chance: any of the pairs", "sampling_threshold", "default"),
)
_YES_NO = {True: "yes", False: "no", None: "unknown"}


def dependence(market: Market) -> Section:
    makers: Makers = {
        "Correlations by operator": partial(_heat_map, market),
        "The floor against chance": partial(_floor, market),
        "The floor as rounds accumulate": partial(_floor_by_rounds, market),
        "Pairs to look at": partial(_leads, market),
    }
    return section("Dependence between bidders", _LEAD, makers)


def _heat_map(market: Market) -> Picture:
    market.need("floor_p95")
    pairs = f"from audits.pairs where {market.latest} and estimator = 'default'"
    bidders = _by_interest(market, pairs)
    groups = bidders.group_by("operator", maintain_order=True).agg(pl.col("bidder").head(MAPPED_BIDDERS_EACH))
    operators, members = groups.head(MAPPED_OPERATORS)
    place = {bidder: at for at, bidder in enumerate(members.explode())}
    matrix = np.full((len(place), len(place)), np.nan)
    mapped = f"select bidder_a, bidder_b, correlation {pairs} and bidder_a in $1 and bidder_b in $1"
    for a, b, correlation in market.rows(mapped, list(place)).rows():
        matrix[place[a], place[b]] = matrix[place[b], place[a]] = correlation
    names = [market.label(market.firm_names.get(operator, operator)) for operator in operators]
    shown = f"{counted(len(place), 'bidder')} of {counted(len(operators), 'operator')}"
    cut = f", out of {bidders.height:,} scored: those of the closest pairs to look at, then the most active"
    return picture(
        heat_map(matrix, names, members.list.len().to_list()),
        f"A heat map of the correlations between {shown}",
        f"{shown}{cut * (len(place) < bidders.height)}. "
        "Squares on the diagonal hold one operator's own bidders. Red pairs bid alike, blue "
        "oppositely, and grey is not scored. Among so many pairs, chance alone reaches about "
        f"{market.need('sampling_threshold'):.2f}.",
    )


def _by_interest(market: Market, pairs: str) -> pl.DataFrame:
    """Each scored `bidder` with its `operator`: those of the closest rivals first, then the most active."""
    _, last_day = market.period
    scope = f"day = {literal(last_day)}" if market.domain == "mev" else market.latest
    bidders = market.rows(
        f"""
        select bidder, coalesce(operator, bidder) as operator, sum(shared_rounds)::bigint as rounds
        from (select unnest([bidder_a, bidder_b]) as bidder, shared_rounds {pairs})
        left join (from {market.domain}.operator_map where {scope}) using (bidder)
        group by all
        """
    )
    closest = [
        name for pair in _closest_rivals(market)["operators"].head(MAPPED_OPERATORS // 4) for name in pair
    ]
    rounds = pl.col("rounds")
    return bidders.sort(
        ~pl.col("operator").is_in(closest), -rounds.sum().over("operator"), "operator", -rounds, "bidder"
    )


def _floor(market: Market) -> Picture:
    market.need("floor_p95")
    rows = [
        Bar(label, value, is_muted=metric == "sampling_threshold")
        for label, metric, variant in _FLOORS
        if (value := market.results.value(metric, variant)) is not None
    ]
    return picture(
        bars(rows, "Correlation", "z.2f"),
        in_words(rows, "z.2f"),
        f"From {counted(market.count('floor_p95'), 'pair')}. The grey bars are the 5% thresholds under chance "
        "alone: for a pair named in advance, and for a search through all. A floor above both is dependence "
        "that more data would not remove.",
    )


def _floor_by_rounds(market: Market) -> Picture:
    market.need("floor_p95")
    market.need("subsample_floor_p95")
    results = market.results
    variants = {row.variant for row in results.all("subsample_floor_p95")} - {"default"}
    rounds = sorted(int(variant.removeprefix("rounds_")) for variant in variants)
    observed, null = (
        [results.value(metric, f"rounds_{count}") or 0.0 for count in rounds]
        for metric in ("subsample_floor_p95", "subsample_null_p95")
    )
    return picture(
        floor_by_rounds(rounds, observed, null),
        f"At {rounds[-1]:,} rounds the floor is {observed[-1]:.2f}, where chance gives {null[-1]:.2f}",
        "Each pair is cut to the same number of rounds, one operator's own pairs included. "
        "Noise shrinks with more rounds, and real dependence stays.",
    )


def _leads(market: Market) -> Table:
    market.need("floor_p95")
    coupled = market.need("coupled_cross_operator_pairs")
    if not market.count("coupled_cross_operator_pairs"):
        raise NotShown("every scored pair has one operator")
    if not coupled:
        return Table((), (), "No pair of different operators bids more alike than chance explains.")
    leads = _closest_rivals(market)
    rows: list[dict[str, Cell]] = [
        {
            "Operator": _bidder(market, lead["operator_a"], lead["bidder_a"]),
            "Rival": _bidder(market, lead["operator_b"], lead["bidder_b"]),
            "Correlation": f"{lead['correlation']:.2f}",
            "Shared rounds": f"{lead['shared_rounds']:,}",
            "Above the floor": _YES_NO[lead["is_above_floor"]],
            "Submit together": _YES_NO[lead["is_cosubmitting"]],
            "Leapfrog": _YES_NO[None] if lead["leapfrog_rate"] is None else f"{lead['leapfrog_rate']:.0%}",
        }
        for lead in leads.head(LISTED_PAIRS).to_dicts()
    ]
    header = [name for name in rows[0] if any(row[name] != _YES_NO[None] for row in rows)]
    caption = (
        f"Chance does not explain {counted(coupled, 'pair')} of bidders, run by "
        f"{counted(leads.height, 'pair')} of operators. "
        f"A row gives two operators' closest bidders{f', for the first {len(rows)}' * (leads.height > len(rows))}. "
        "These are places to look, not proof of conduct; audits.pair_leads has them all."
    )
    if "Leapfrog" in header:
        caption += " Leapfrog is the share of rounds in which one took the lead straight from the other."
    return Table(header, [[row[name] for name in header] for row in rows], caption, range(2, len(header)))


def _closest_rivals(market: Market) -> pl.DataFrame:
    """For each two `operators` that bid more alike than chance explains, their closest pair of bidders."""
    query = f"""
        select *, list_sort([operator_a, operator_b]) as operators from audits.pair_leads
        where {market.latest} and is_past_family_threshold and not is_same_operator
        order by correlation desc, bidder_a, bidder_b
    """
    return market.rows(query).unique("operators", keep="first", maintain_order=True)


def _bidder(market: Market, operator: str, bidder: str) -> Noted:
    name = market.firm_names.get(operator, operator)
    return Noted(name, None if bidder == name else bidder)
