"""Judging a gate on tables that a test makes itself."""

import duckdb

from expectations.gate import RECEIPTS
from expectations.judge import judge


def complete_receipts(con):
    """Make the test's `run.receipts` those of one input that is broken elsewhere too, with no rejected row to show."""
    con.execute(
        """
        create or replace table run.receipts as
        select *, 'abc' as input_id, 'bids.csv' as file, 1 as read_in_all, 1 as rejected_in_all
        from run.receipts;
        create schema if not exists quality;
        create table if not exists quality.rejected_rows (
            market text, day date, input_id text, file text, line int, reason text, text text
        );
        """
    )


def verdict_on(good_market, gate, change=""):
    """The verdict on the market `m` that the SQL `good_market` sets up, after a change to it."""
    with duckdb.connect() as con:
        con.execute(good_market + change)
        if RECEIPTS in gate.profiles:
            complete_receipts(con)
        return judge(gate, con, "market")["m"]
