"""Reading a file through its MEV layout, and a tiny simulated market to make files from."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from analytics.simulate.mev import simulate
from analytics.simulate.mev_builders import Design
from bidaudit.demo.mev import spread_slots
from ingest.kinds import KINDS
from ingest.source import Edition, Kept, Rejected, Source
from warehouse.settings import Settings

DAY = date(2025, 3, 1)
TINY = Design(keys_per_operator=(2, 1, 1), coalition=(), bids_per_key=2)


def tiny_market(first=DAY, days=1, slots_per_day=12):
    return simulate(TINY, spread_slots(first, days, slots_per_day), np.random.default_rng(0))


@dataclass
class Reading:
    layout: str
    batches: list

    def rows(self, table):
        kept = (b.rows for b in self.batches if isinstance(b, Kept) and b.table == table)
        frames = [pl.DataFrame(rows).cast({pl.Categorical: pl.String, pl.Enum: pl.String}) for rows in kept]
        return pl.concat(frame.select(sorted(frame.columns)) for frame in frames).sort("line")

    @property
    def rejected(self):
        rows = (row for b in self.batches if isinstance(b, Rejected) for row in b.rows.to_dicts())
        return {row["line"]: row for row in rows}

    @property
    def editions(self):
        return [batch.name for batch in self.batches if isinstance(batch, Edition)]


def read(kind, path, roles=None, constants=None, stored=None, **mev_settings):
    source = Source(
        path, "mev", roles or {}, Settings(mev=mev_settings), constants or {}, kind, stored=stored or {}
    )
    layout = next(layout for layout in KINDS[kind].layouts if layout.recognises(source))
    return Reading(layout.name, list(layout.read(source)))


def same(read, simulated, *columns):
    return sorted(read.select(columns).rows()) == sorted(simulated.select(columns).rows())
