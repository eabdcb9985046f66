"""Where the code is, and a quick way to tell that it has changed."""

import os
from functools import cache
from pathlib import Path

from warehouse.digest import digest

ROOT = Path(__file__).resolve().parent.parent
DBT_PROJECT = ROOT / "dbt_project"


@cache
def code_stamp(*folders: str) -> str:
    """Changes whenever a source file in these folders does, and reads no file to tell.

    By default they are all the folders that results and declarations come from.
    """
    stats = [
        f"{folder}/{name} {stat.st_size} {stat.st_mtime_ns}"
        for top in folders or ("analytics", "assets/work", "dbt_project", "expectations", "warehouse")
        for folder, _, names in os.walk(ROOT / top)
        for name in names
        if name.endswith((".py", ".sql", ".yml")) and (stat := Path(folder, name).stat())
    ]
    return digest(*sorted(stats))
