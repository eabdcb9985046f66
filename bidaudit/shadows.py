"""Noticing a user's own module that has the name of one of this project's folders."""

from importlib.util import find_spec
from pathlib import Path

FOLDERS = ("analytics", "assets", "expectations", "ingest", "orchestration", "warehouse")


def refuse_shadows() -> None:
    """Python would import the user's module in place of ours, and fail later with a message that misleads."""
    root = Path(__file__).resolve().parent.parent
    for name in FOLDERS:
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve().parent != root / name:
            raise ImportError(
                f'{spec.origin} hides the package "{name}" that bidaudit needs. Rename it, and restart Python.'
            )


refuse_shadows()
