"""The folder for what is slow to derive from the code, such as the parsed dbt project."""

import atexit
import json
import os
import shutil
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

T = TypeVar("T")


def temporary_folder() -> Path:
    """A new folder, which is deleted when this process ends."""
    folder = Path(tempfile.mkdtemp(prefix="bidaudit-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def cache_folder() -> Path:
    """The user's cache folder. Where that cannot be written, a temporary one serves this process."""
    folder = user_cache_path("bidaudit")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        folder = temporary_folder()
        os.environ.setdefault("NUMBA_CACHE_DIR", str(folder))  # Numba cannot be imported without one.
    return folder


def cached(name: str, derive: Callable[[], T]) -> T:
    """What `derive` gives, kept as JSON. The name must change whenever the result may."""
    path = cache_folder() / f"{name}.json"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            json.dump(derive(), draft)
        Path(draft.name).replace(path)
    return json.loads(path.read_bytes())
