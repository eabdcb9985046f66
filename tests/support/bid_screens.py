"""The bid screens mart, run on a frame of entries without dbt."""

from importlib.resources import files

import duckdb
import polars as pl
from jinja2 import Template

MODEL = files("dbt_project") / "models/marts/procurement/procurement__bid_screens.sql"


def bid_screens(entries, threads=1):
    with duckdb.connect(config={"threads": threads}) as connection:
        connection.register("procurement__bids", entries.with_columns(market=pl.lit("m")))
        query = Template(MODEL.read_text()).render(ref=str)
        return connection.sql(query).pl().drop("market").sort("item_id")
