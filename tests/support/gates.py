"""Judging a gate on tables that a test makes itself."""

import duckdb

from expectations.judge import judge


def verdict_on(good_market, gate, change=""):
    """The verdict on the market `m` that the SQL `good_market` sets up, after a change to it."""
    with duckdb.connect() as con:
        con.execute(good_market + change)
        return judge(gate, con, "market")["m"]
