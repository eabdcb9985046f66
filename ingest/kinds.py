"""The KINDs that `add` takes. A reader is imported only when its KIND is used."""

import re
from dataclasses import dataclass
from importlib import import_module

from ingest.source import Layout
from warehouse.errors import Refused

MEV = "mev"
_MARKET_NAME = re.compile(r"[a-z][a-z0-9_-]{0,62}")


@dataclass(frozen=True)
class Kind:
    """`module` holds its `LAYOUTS`. `market` is where its files go unless the user names another."""

    name: str
    module: str
    market: str

    @property
    def layouts(self) -> tuple[Layout, ...]:
        return import_module(self.module).LAYOUTS

    def market_named(self, name: str | None) -> str:
        market = (name or self.market).lower()
        if not _MARKET_NAME.fullmatch(market) or market == "null":
            raise Refused(
                f'"{name}" cannot name a market. Start with a letter and use up to 63 letters, digits, - and _.'
            )
        if self.name != "labels" and (market == MEV) != (self.market == MEV):
            raise Refused(
                f'The market "{MEV}" holds all MEV data and nothing else. Leave out or change --market.'
            )
        return market


KINDS = {
    kind.name: kind
    for kind in (
        Kind("mev-bids", "ingest.mev.bids", MEV),
        Kind("mev-blocks", "ingest.mev.blocks", MEV),
        Kind("labels", "ingest.labels", MEV),
        Kind("tenders", "ingest.procurement.tenders", "procurement"),
        Kind("anchors", "ingest.procurement.anchors", "procurement"),
        Kind("scores", "ingest.procurement.scores", "procurement"),
        Kind("llm-bids", "ingest.llm.bids", "llm"),
        Kind("bids", "ingest.auctions.bids", "auctions"),
    )
}
