"""The steps that find leads and give each market its verdict."""

from warehouse.steps import Step
from warehouse.table import Table, View

STEPS: dict[str, tuple[Step, ...]] = {"mev": (), "procurement": (), "llm": (), "auctions": ()}
TABLES: tuple[Table, ...] = ()
VIEWS: tuple[View, ...] = ()
