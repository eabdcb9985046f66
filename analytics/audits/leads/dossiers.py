"""A lead's rows: its id, sentence, evidence, firms and tenders."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from analytics.arrays import Ints
from analytics.audits.audit import Finding, Rows
from analytics.audits.leads.inputs import Subject
from analytics.audits.leads.red_flags import red_flags
from analytics.findings import leads as words
from analytics.findings.traces import TRACES, listed, segment_name, where
from analytics.leads.evidence import Evidence
from analytics.leads.search import Lead, price_difference

Row = dict[str, Any]


def dossiers(subject: Subject, leads: list[Lead]) -> Iterator[Finding | Rows]:
    seen = Counter[str]()
    for rank, lead in enumerate(leads, 1):
        first, firms = lead.first, _firms(subject, lead.bidders)
        key = repr(sorted(firms["firm"]) if first.is_of_group else tuple(first.segment))
        seen[key] += 1  # One subject may have leads in several periods.
        lead_id = hashlib.sha256(f"{key}\n{seen[key]}".encode()).hexdigest()[:12]
        evidence = [_evidence(subject, each) for each in lead.evidence]
        row = _summary(subject, lead, firms, evidence) | {"rank": rank}
        variant = "default" if first.is_strong else "worth_a_look"
        yield Finding(words.LEAD_RANK, rank, variant, lead_id, p_value=first.p_value, reason=row["sentence"])
        evidence += red_flags(subject, first.contests, firms)
        tenders = subject.items[first.contests].select("tender", "item")
        tables = {
            "leads": pl.DataFrame([row]),
            "lead_evidence": pl.DataFrame(evidence).with_row_index("position", 1),
            "lead_firms": _records(subject, firms, first.contests),
            "lead_tenders": tenders.with_row_index("position", 1),
        }
        for name, rows in tables.items():
            yield Rows(f"audits.{name}", rows.with_columns(lead_id=pl.lit(lead_id)))


def _summary(subject: Subject, lead: Lead, firms: pl.DataFrame, evidence: list[Row]) -> Row:
    market, first, convicted = subject.market, lead.first, int(firms["is_convicted"].sum())
    days, difference = market.contests["date"][first.contests], price_difference(market, lead)
    said = [each["sentence"] for each in evidence if each is evidence[0] or each["trace"] == "break"]
    if not first.is_of_group and firms.height:
        said.append(f"It shows in the own bids of {listed(_names(firms))}.")
    if convicted:
        said.append(words.convictions(_names(firms.filter(~pl.col("is_convicted"))), convicted))
    if difference and first.is_strong:
        said.append(words.difference(*difference))
    estimate, low, high = difference or (None, None, None)
    return {
        "strength": "strong" if first.is_strong else "worth_a_look",
        "trace": first.trace,
        "subject": listed(_names(firms)) if first.is_of_group else segment_name(*first.segment),
        "period_start": days.min(),
        "period_end": days.max(),
        "p_value": first.p_value,
        "sentence": " ".join(said),
        "firms": firms.height,
        "convicted_firms": convicted,
        "tenders": market.tenders_in(first.contests),
        "value": _value(subject, first.contests),
        "price_difference": estimate,
        "price_difference_low": low,
        "price_difference_high": high,
        "innocent_explanations": evidence[0]["innocent_explanations"],
    }


def _evidence(subject: Subject, evidence: Evidence) -> Row:
    trace = TRACES[evidence.trace]
    who = listed(_names(_firms(subject, evidence.bidders)))
    who = f"Firms {who}" if who[:1].isdigit() else who
    days = subject.market.contests["date"][evidence.contests]
    facts = {
        "tenders": subject.market.tenders_in(evidence.contests),
        "where": where(*evidence.segment, days.min(), days.max()),
        **evidence.facts,
    }
    return {
        "trace": evidence.trace,
        "is_strong": bool(evidence.is_strong),
        "p_value": evidence.p_value,
        "sentence": trace.say(who if evidence.is_of_group else None, facts),
        "innocent_explanations": list(trace.innocent),
    }


def _firms(subject: Subject, bidders: Ints) -> pl.DataFrame:
    """The firms behind these bidders, each with its `bidder` numbers."""
    firms = subject.market.firms.filter(pl.col("bidder").is_in(bidders.tolist()))
    return firms.group_by("firm_id").agg("bidder").join(subject.firms, on="firm_id").sort("firm")


def _names(firms: pl.DataFrame) -> list[str]:
    return firms.select(pl.coalesce("firm_name", "firm").sort()).to_series().to_list()


def _records(subject: Subject, firms: pl.DataFrame, contests: Ints) -> pl.DataFrame:
    market = subject.market
    rows = market.rows_in(contests)
    entries, wins = (np.bincount(market.bidder[rows], x, market.bidders) for x in (None, market.won[rows]))
    return firms.select("firm", "firm_name", "is_convicted").with_columns(
        items=pl.Series([int(entries[own].sum()) for own in firms["bidder"].to_list()], dtype=pl.Int32),
        wins=pl.Series([int(wins[own].sum()) for own in firms["bidder"].to_list()], dtype=pl.Int32),
    )


def _value(subject: Subject, contests: Ints) -> float | None:
    prices = subject.market.winning_price[np.sort(contests)]
    if np.isnan(prices).all() or subject.items["currency"][contests].drop_nulls().n_unique() > 1:
        return None
    return float(np.nansum(prices))
