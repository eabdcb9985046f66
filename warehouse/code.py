"""Versions of the code that results depend on, found without importing it."""

import hashlib
import os
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DBT_PROJECT = ROOT / "dbt_project"
_SOURCE = (".py", ".sql", ".yml")


@cache
def code_version(*patterns: str) -> str:
    """A digest of the source files that match these patterns, with line endings set aside."""
    digest = hashlib.sha256()
    for path in sorted(p for pattern in patterns for p in ROOT.glob(pattern) if p.suffix in _SOURCE):
        digest.update(path.relative_to(ROOT).as_posix().encode() + path.read_bytes().replace(b"\r", b""))
    return digest.hexdigest()[:16]


@cache
def code_stamp() -> str:
    """Changes whenever any `step_version` or declaration may have, and reads no file to tell."""
    stats = [
        (name, stat.st_size, stat.st_mtime_ns)
        for package in ("analytics", "dbt_project", "expectations", "warehouse")
        for folder, _, names in os.walk(ROOT / package)
        for name in names
        if name.endswith(_SOURCE) and (stat := Path(folder, name).stat())
    ]
    return hashlib.sha256(str(sorted(stats)).encode()).hexdigest()[:16]


@cache
def step_version(kind: str, domain: str) -> str:
    patterns = {
        "gate": ("expectations/*", f"expectations/suites/{domain}.py"),
        "build": (
            "dbt_project/macros/*",
            f"dbt_project/macros/{domain}/*",
            "dbt_project/models/*/shared/*",
            f"dbt_project/models/*/{domain}/*",
        ),
        "audit": ("analytics/**/*", "warehouse/tables/*"),
        "publish": (),
    }
    return code_version(*patterns[kind])
