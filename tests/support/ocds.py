"""Writing OCDS releases briefly, and compiling them."""

import json

import polars as pl

from ingest.procurement.ocds import layout
from ingest.source import Kept, Source
from tests.support.models import Models


def firms(names):
    """A party with an identifier for each letter, unless the parties are written out."""
    return [{"identifier": {"id": name}} for name in names] if isinstance(names, str) else names


def money(amount, currency="EUR"):
    return {"amount": amount, "currency": currency}


def bid(names, price=None, **more):
    return {"id": str(names), "tenderers": firms(names), "value": money(price), **more}


def award(names, **more):
    return {"id": str(names), "status": "active", "suppliers": firms(names), **more}


def process(bids, awards, **more):
    return {"ocid": "ocds-1", "bids": {"details": bids}, "awards": awards, **more}


def numbered(releases):
    """The releases as processes of their own, with the ocids 0, 1, 2 and so on."""
    return [release | {"ocid": str(number)} for number, release in enumerate(releases)]


def written(folder, releases, name="releases.jsonl"):
    (path := folder / name).write_text("\n".join(map(json.dumps, releases)))
    return path


def compiled(*paths, **settings):
    """The models of a market that holds these files."""
    frames = [
        batch.rows.with_columns(input_id=pl.lit(path.name))
        for path in paths
        for batch in layout.read(Source(path, "market"))
        if isinstance(batch, Kept)
    ]
    return Models(settings, ocds_releases=pl.concat(frames))
