"""From a domain's frames to the market that is searched, and the ids that its leads are told in."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from analytics.audits.audit import Frames, TooFew
from analytics.leads.arrange import market_of
from analytics.leads.evidence import Evidence
from analytics.leads.market import Market

_BRANCH_IDS = ("cnpj", "restored_cnpj")
_ROOT_DIGITS = 8  # The branches of a Brazilian company share the start of their CNPJs.


class Subject(NamedTuple):
    market: Market
    firms: pl.DataFrame  # firm_id, firm, firm_name and is_convicted.
    items: pl.DataFrame  # item_id, tender, item and currency, in the order of the market's contests.
    flags: pl.DataFrame | None = None  # The red flags raised, each with its `rate` in the market.


def from_tenders(frames: Frames, lowest_wins: bool) -> Subject:
    firms = frames["firms"].select("firm_id", "firm", "firm_name", is_convicted="is_anchor")
    branches = frames["firm_ids"].filter(pl.col("id_kind").is_in(_BRANCH_IDS))["firm"].implode()
    root = pl.when(pl.col("firm").is_in(branches)).then(pl.col("firm").str.head(_ROOT_DIGITS))
    entries = frames["entries"].select("item_id", "firm_id", "price", "won", "bid", "bid_rows")
    anonymous = frames["bids"].filter(pl.col("firm_id").is_null()).select("item_id", "price", "won")
    entries = pl.concat([entries, anonymous], how="diagonal")
    subject = _subject(entries, frames["item_details"], _with_operators(firms, frames, root), lowest_wins)
    rates = frames["flag_rates"].select("flag", "subject_kind", rate=pl.col("raised") / pl.col("tested"))
    flags = frames["flags"].select("flag", "subject_kind", "item_id", "firm_id")
    return subject._replace(flags=flags.join(rates, on=("flag", "subject_kind")))


def from_auctions(frames: Frames, lowest_wins: bool) -> Subject:
    best = (pl.min("bid") if lowest_wins else pl.max("bid")).over("round_number")
    bids = frames["bids"].with_columns(item_id="round_number", firm_id=pl.col("bidder").rank("dense") - 1)
    entries = bids.select("item_id", "firm_id", "bid_rows", price="bid", won=pl.col("bid") == best)
    items = bids.group_by("item_id").agg(
        tender=pl.first("round"), order=pl.first("order_key"), date=pl.min("time").dt.date()
    )
    nothing = pl.lit(None, pl.String)
    firms = bids.unique("firm_id").select("firm_id", firm="bidder", firm_name=nothing, is_convicted=False)
    items = items.with_columns(item=nothing, currency=nothing)
    return _subject(entries, items, _with_operators(firms, frames, nothing), lowest_wins)


def bid_alike(subject: Subject, frames: Frames) -> Iterator[Evidence]:
    """The blocs that the dependence audit finds to bid alike, or else a split in which it can name no side."""
    market, told = subject.market, frames["pair_leads"]
    # A firm may also bid in consortia, and the bidder with the fewest firms is the firm itself.
    bidders = market.firms.join(subject.firms, on="firm_id").sort(pl.len().over("bidder"), "bidder")
    bidders = bidders.unique("firm", keep="first")
    blocs = told.filter("stands_out", ~pl.col("is_same_operator")).drop_nulls("bloc").sort("bloc")
    for bloc in blocs.partition_by("bloc"):
        names = pl.concat([bloc["bidder_a"], bloc["bidder_b"]]).implode()
        group = np.unique(bidders.filter(pl.col("firm").is_in(names))["bidder"])
        if len(group) > 1 and len(contests := market.meetings_of(group)):
            yield Evidence("bid_alike", contests, {"correlation": bloc["correlation"].max()}, bidders=group)
    untold = frames["pairs"].filter("is_past_family_threshold").join(told, ["bidder_a", "bidder_b"], "anti")
    if blocs.is_empty() and untold.height:
        yield Evidence(
            "bid_alike", np.flatnonzero(market.priced > 1), {"pairs": untold.height}, is_of_group=False
        )


def _with_operators(firms: pl.DataFrame, frames: Frames, otherwise: pl.Expr) -> pl.DataFrame:
    """Numbers the operators: by the user's label, else by `otherwise`, else each firm is its own."""
    labels = frames["operator_map"].filter("is_labelled").select(firm="bidder", label="operator")
    operator = pl.coalesce("label", otherwise, "firm").rank("dense")
    return firms.join(labels, on="firm", how="left").with_columns(operator=operator).drop("label")


def _subject(entries: pl.DataFrame, items: pl.DataFrame, firms: pl.DataFrame, lowest_wins: bool) -> Subject:
    if entries.is_empty():
        raise TooFew("there are no bids")
    if firms["operator"].n_unique() < firms.height:
        entries = entries.join(firms.select("firm_id", "operator"), on="firm_id", how="left")
    market = market_of(entries, items, lowest_wins=lowest_wins)
    ids = items.select("item_id", "tender", "item", "currency")
    return Subject(
        market, firms, market.contests.select("item_id").join(ids, on="item_id", maintain_order="left")
    )
