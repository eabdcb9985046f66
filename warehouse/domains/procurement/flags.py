"""The steps that raise red flags."""

from warehouse.steps import Step
from warehouse.table import Table, View

STEPS: tuple[Step, ...] = ()
TABLES: tuple[Table, ...] = ()
VIEWS: tuple[View, ...] = ()
