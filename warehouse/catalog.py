"""Opening warehouse.duckdb, and telling whether it is current, with no import heavier than DuckDB."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import duckdb

from warehouse.code import code_stamp
from warehouse.duck import Connection, connect, literal

CATALOG, MANIFEST, SETTINGS = "warehouse.duckdb", "manifest.json", "bidaudit.toml"
_UNTIL_KNOWN = "1GB"


def settings_bytes(home: Path) -> bytes:
    return (home / SETTINGS).read_bytes() if (home / SETTINGS).exists() else b""


def stamp_of(home: Path, settings: bytes) -> str:
    """A digest of all that a catalog derives from."""
    parts = (os.fsencode(home), (home / MANIFEST).read_bytes(), settings, code_stamp().encode())
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


@dataclass(frozen=True)
class Catalog:
    """An open catalog, and what it says of itself.

    That is kept in the macros `about()` and `files()`, so that equal warehouses have equal tables.
    """

    con: Connection
    home: Path
    stamp: str
    mask_cpfs: bool

    @classmethod
    def open(cls, home: Path) -> Self | None:
        """None unless there is one that names this folder's files."""
        con = connect(_UNTIL_KNOWN, home)
        try:
            # Attached from memory, because a process that has opened the old file would keep seeing that.
            con.execute(f"attach {literal(home / CATALOG)} as warehouse (read_only); use warehouse")
            about = json.loads(con.execute("select about()").fetchall()[0][0])
        except duckdb.Error:
            about = {}
        if about.get("home") != str(home):
            con.close()
            return None
        con.execute(f"set memory_limit = {literal(about['memory_limit'])}")
        return cls(con, home, about["stamp"], about["mask_cpfs"])

    @property
    def is_current(self) -> bool:
        return (self.home / MANIFEST).exists() and self.stamp == stamp_of(
            self.home, settings_bytes(self.home)
        )

    @property
    def is_settled(self) -> bool:
        """A run would have nothing to do: no step is due, and no file has been touched."""
        due = "from quality.partitions where status = 'pending' or verdict = 'crashed'"
        if not self.is_current or self.con.execute(due).fetchone():
            return False
        for path, size, modified_ns in json.loads(self.con.execute("select files()").fetchall()[0][0]):
            try:
                stat = os.stat(f"{self.home}/{path}")  # noqa: PTH116 (a Path apiece would double the cost)
            except FileNotFoundError:
                return False
            if (stat.st_size, stat.st_mtime_ns) != (size, modified_ns):
                return False
        return True

    def unpublished(self) -> dict[str, str]:
        """The reason for each partition that is held back or still to run."""
        query = """
            select partition, coalesce(reason, step || ' did not run') from quality.partitions
            where status in ('held_back', 'pending') order by all
        """
        return dict(self.con.execute(query).fetchall())
