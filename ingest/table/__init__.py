"""The one table reader, and guarded access to the bytes, text and JSON of any input."""

from ingest.table.cells import (
    BOOLEAN,
    DATE,
    END_DATE,
    IDENTIFIER,
    INTEGER,
    MONEY,
    NUMBER,
    PARTY,
    TEXT,
    TIMESTAMP,
    WEI,
    CellType,
)
from ingest.table.grid import Conventions, Grid
from ingest.table.header import find_roles, has_columns
from ingest.table.reader import kept_in, read_table
from ingest.table.roles import Role
from ingest.table.spare_columns import NAMED_NUMBERS, NAMED_TEXTS, Auction
from ingest.table.wei import wei_in_stated_unit

__all__ = [
    "BOOLEAN",
    "DATE",
    "END_DATE",
    "IDENTIFIER",
    "INTEGER",
    "MONEY",
    "NAMED_NUMBERS",
    "NAMED_TEXTS",
    "NUMBER",
    "PARTY",
    "TEXT",
    "TIMESTAMP",
    "WEI",
    "Auction",
    "CellType",
    "Conventions",
    "Grid",
    "Role",
    "find_roles",
    "has_columns",
    "kept_in",
    "read_table",
    "wei_in_stated_unit",
]
