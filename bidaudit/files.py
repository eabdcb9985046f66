"""Keeping commands from writing over files that are not theirs."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from warehouse.errors import Refused


def refuse_unless_ours(page: Path, signature: bytes, home: Path) -> None:
    """A page may take the place only of an empty file, or of an earlier page, which is known by its signature."""
    if page.is_file() and page.stat().st_size:
        with page.open("rb") as file:
            start = file.read(1 << 16)
        if not (start.lstrip().lower().startswith(b"<!doctype html") and signature in start):
            raise Refused(
                f"{page} is there already, and this command did not write it.\nName another with:  --out FILE"
            )
    if page.resolve().is_relative_to(home) and page.suffix not in (".html", ".htm"):
        raise Refused(f"A page inside the workspace must end in .html, and {page} does not.")


def refuse_overwriting(query: str, home: Path) -> None:
    """What a query writes must be new and lie outside the workspace. Being read-only does not stop DuckDB's COPY."""
    for target in _targets(query) if re.search(r"\b(copy|export)\b", query, re.IGNORECASE) else ():
        path = Path(target).expanduser()
        if path.resolve().is_relative_to(home):
            raise Refused(f"The query would write {target} inside the workspace. Name a path outside it.")
        if path.is_file() or (path.is_dir() and any(path.iterdir())):
            raise Refused(f"The query would write over {target}. Delete that first, or name another path.")


def _targets(query: str) -> Iterator[str]:
    """What follows COPY ... TO and EXPORT DATABASE."""
    import sqlglot  # It is slow to import, and few queries write.

    try:
        tokens = sqlglot.tokenize(query, "duckdb")
    except sqlglot.TokenError as error:
        raise Refused(str(error)) from None
    quoted, depth, awaited = ("STRING", "IDENTIFIER", "HEREDOC_STRING"), 0, None
    for token, following in pairwise(tokens):
        word = "" if token.token_type.name in quoted else token.text.lower()
        depth += (word == "(") - (word == ")")
        if token.token_type.name == "COMMAND":  # Such as EXPLAIN, whose statement comes as one token.
            yield from _targets(following.text)
        if depth == 0 and word == awaited:
            if following.token_type.name not in quoted:
                raise Refused("Give the path to write to in quotes, as in:  copy (...) to 'rows.csv'")
            yield following.text
        if depth == 0:
            awaited = {"copy": "to", "export": "database", ";": None}.get(word, awaited)
