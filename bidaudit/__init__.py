"""Keeps a warehouse of auction bids up to date and audits it for collusion and concentration."""

from bidaudit.api import Added, Warehouse, open_workspace
from warehouse.errors import Refused

__all__ = ["Added", "Refused", "Warehouse", "open_workspace"]
