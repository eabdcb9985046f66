"""A simulated file in a source's format, with what `add` needs to take it in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class DemoFile:
    kind: str
    path: Path
    market: str | None = None
    roles: Mapping[str, str] = field(default_factory=dict)
