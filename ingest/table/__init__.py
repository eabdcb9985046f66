"""The one table reader, and guarded access to the bytes, text and JSON of any input."""

from ingest.table.cells import BOOLEAN, DATE, END_DATE, IDENTIFIER, INTEGER, NUMBER, TEXT, TIMESTAMP, WEI
from ingest.table.grid import Conventions
from ingest.table.header import Role, find_roles, has_columns
from ingest.table.reader import kept_in, read_table

__all__ = [
    "BOOLEAN",
    "DATE",
    "END_DATE",
    "IDENTIFIER",
    "INTEGER",
    "NUMBER",
    "TEXT",
    "TIMESTAMP",
    "WEI",
    "Conventions",
    "Role",
    "find_roles",
    "has_columns",
    "kept_in",
    "read_table",
]
