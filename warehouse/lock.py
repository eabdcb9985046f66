"""Locks that the system releases when their process dies."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock


def file_lock(path: Path) -> "BaseFileLock":
    from filelock import FileLock  # It is slow to import, and readers need no lock.

    return FileLock(path)


def is_locked(path: Path) -> bool:
    try:
        with file_lock(path).acquire(timeout=0):
            return False
    except TimeoutError:
        return True
