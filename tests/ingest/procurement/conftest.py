from importlib import import_module

import polars as pl
import pytest

from ingest.source import Edition, Source
from tests.support.tables import gather


@pytest.fixture
def read():
    """Reads a file as `add KIND` would. Returns its layout, its edition, and its rows with plain text."""

    def read(kind, path, **roles):
        source = Source(path, "market", roles)
        layout = next(
            each for each in import_module(f"ingest.procurement.{kind}").LAYOUTS if each.recognises(source)
        )
        batches = list(layout.read(source))
        edition = next((batch.name for batch in batches if isinstance(batch, Edition)), None)
        outcome = gather(batch for batch in batches if not isinstance(batch, Edition))
        return layout.name, edition, outcome._replace(kept=outcome.kept.cast({pl.Enum: pl.String}))

    return read
