"""The text of a file, in whole lines of bounded length."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

import charset_normalizer

from ingest.table.packing import open_bytes
from warehouse.errors import Refused

MAX_LINE = 32 << 20
BLOCK = 4 << 20
PEEK = 256 << 10

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@contextmanager
def open_text(
    path: Path, member: str | None = None, encoding: str | None = None, *, peek: bool = False
) -> Iterator[TextIO]:
    """The unpacked text, with every line end as "\\n". With `peek`, only its start is looked at."""
    cure = 'Save it as "CSV UTF-8", xlsx, Parquet or JSON Lines.'
    if not encoding:
        with open_bytes(path, member) as stream:
            sample = _telling_bytes(stream, peek)
        found = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, steps=1, chunk_size=4).best()
        if found is None:
            raise Refused(f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252.\n{cure}")
        encoding = "utf_8_sig" if found.encoding == "utf_8" else found.encoding
    try:
        with open_bytes(path, member) as stream, io.TextIOWrapper(stream, encoding) as text:
            yield text
    except UnicodeError as error:
        raise Refused(f"{path.name} is not {encoding} text throughout.\n{cure}") from error


def _telling_bytes(stream: BinaryIO, peek: bool) -> bytes:
    """The first stretch that is not plain ASCII, ending on a whole character."""
    while (block := stream.read(2 * PEEK)).isascii() and block and not peek:
        pass
    return block if len(block) < 2 * PEEK else block[: _last_even_ascii(block)]


def _last_even_ascii(block: bytes) -> int:
    return next((end for end in range(len(block), 0, -2) if block[end - 2 : end].isascii()), len(block))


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
