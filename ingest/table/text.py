"""The text of a file, in whole lines of bounded length."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import filterfalse
from pathlib import Path
from typing import TextIO

import chardet

from ingest.source import printable_name
from ingest.table.packing import first_bytes, open_bytes
from warehouse.errors import Refused

MAX_LINE = 32 << 20
BLOCK = 4 << 20
PEEK = 256 << 10

# What spreadsheets save text in.
_LATIN = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1250", "cp1254", "cp1257", "mac-roman", "cp850"]
_OTHER = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "cp949", "gb18030", "big5", "euc-jp"]
_LEAST_CONFIDENCE = 0.01  # chardet gives tables of names low scores even where it is right.


class NotTextError(Refused):
    """A file's bytes are not text in the encoding that it was read in."""


@contextmanager
def open_text(
    path: Path, member: str | None = None, encoding: str | None = None, errors: str = "strict"
) -> Iterator[TextIO]:
    """The unpacked text, with every line end as "\\n"."""
    encoding = encoding or encoding_of(path, member)
    try:
        with open_bytes(path, member) as stream, io.TextIOWrapper(stream, encoding, errors) as text:
            yield text
    except UnicodeError as error:
        raise NotTextError(f"{printable_name(path)} is not text in {encoding} throughout.") from error


def encoding_of(path: Path, member: str | None = None, *, peek: bool = False) -> str:
    """What chardet makes of the start of a file. With `peek`, a mere guess will do."""
    start = first_bytes(path, PEEK if peek else 2 * BLOCK, member)
    if start.isascii():
        return "utf-8"
    # Many lines of ASCII would drown the others, and Windows-1251 would then pass for Windows-1252.
    header, *lines = start.split(b"\n")
    text = b"\n".join([header, *filterfalse(bytes.isascii, lines)])
    # Accents stand among ASCII letters. Left to choose any script, chardet takes "NÃO" for Chinese.
    is_latin = not re.search(rb"[\x80-\xff]{3}", text)
    found = chardet.detect(
        text,
        max_bytes=len(text),
        prefer_superset=True,
        include_encodings=_LATIN if is_latin else _LATIN + _OTHER,
    )
    if found["confidence"] < _LEAST_CONFIDENCE and not (peek or is_latin):
        raise NotTextError(f"The encoding of {printable_name(path)} cannot be told from its text.")
    return found["encoding"] or "utf-8"


def read_lines(text: TextIO, name: str, about: int = BLOCK) -> str:
    """About so many characters, up to the end of a line. Empty at the end of the file."""
    block = text.read(about)
    room = MAX_LINE - (len(block) - block.rfind("\n") - 1)
    rest = text.readline(room + 1)
    if len(rest.removesuffix("\n")) > room:
        raise line_too_long(name)
    return block + rest


def line_too_long(name: str) -> Refused:
    return Refused(
        f"{name} has a line of more than {MAX_LINE >> 20} MiB, which is the limit.\n"
        "Save it with one row or record on each line."
    )
