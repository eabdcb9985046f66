"""Runs the dependence batteries on frames, as the pipeline does."""

from dataclasses import dataclass

import polars as pl

from analytics.audits.audit import Finding, Frames, run_audit
from analytics.audits.dependence import OPERATORS, PAIRS
from analytics.findings.results import Result, Results
from warehouse.settings.dependence import DependenceSettings


@dataclass
class Audited:
    results: Results
    tables: dict

    def get(self, *key, **more):
        return self.results.get(*key, **more)

    def value(self, *key, **more):
        return self.results.value(*key, **more)

    def pairs(self, estimator="default"):
        return self.tables["pairs"].filter(estimator=estimator)


def audit(bids, batteries=(PAIRS, OPERATORS), *, settings=None, seed=0, **tables):
    """Each battery sees the detail tables of those before it. A table not given is empty."""
    tables, rows = {"conformed_bids": bids, **tables}, []
    params = DependenceSettings(**settings or {}).model_dump(mode="json")
    for battery in batteries:
        frames = Frames(lambda name: tables.get(name, pl.DataFrame()))
        for each in battery:
            for item in run_audit(each, frames, params, seed):
                if isinstance(item, Finding):
                    rows.append(Result(each.name, period_start=None, period_end=None, **vars(item)))
                else:
                    tables[item.table.removeprefix("audits.")] = item.frame
    assert len({(row.subject, row.metric, row.variant) for row in rows}) == len(rows)
    return Audited(Results("test", tuple(rows)), tables)


def operator_map(operators, conflicted=()):
    """From {bidder: operator}, all labelled by the user."""
    frame = pl.DataFrame({"bidder": list(operators), "operator": list(operators.values())})
    has_conflict = pl.col("bidder").is_in(list(conflicted))
    return frame.with_columns(is_identified=True, is_labelled=True, has_conflict=has_conflict)


def among(bidders):
    return pl.col("bidder_a").is_in(bidders) & pl.col("bidder_b").is_in(bidders)


def read_relay_panel(real_data):
    """Each key's highest bid up to 4 s into each of 50 real slots, and the keys' labels."""
    bids = (
        pl.read_csv(real_data / "mev" / "bids-2023-02.csv", schema_overrides={"value": pl.Float64})
        .filter(
            pl.col("timestamp_ms") <= (1_606_824_023 + 12 * pl.col("slot") + 4) * 1000, pl.col("value") > 0
        )
        .group_by(round="slot", bidder="builder_pubkey")
        .agg(bid=pl.max("value") / 1e18, time=pl.lit(None, pl.Float64))
        .sort("round", "bidder")
        .with_columns(is_leader=pl.col("bid").rank("ordinal", descending=True).over("round") == 1)
    )
    return bids, operator_map(dict(pl.read_csv(real_data / "mev" / "labels-2023-02.csv").rows()))
