"""The text of a file, in whole lines of bounded length."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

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
    encoding = encoding or _encoding(path, member, peek)
    try:
        with open_bytes(path, member) as stream, io.TextIOWrapper(stream, encoding) as text:
            yield text
    except UnicodeError as error:
        raise not_text(path.name) from error


def _encoding(path: Path, member: str | None, peek: bool) -> str:
    """What charset-normalizer makes of the first stretch that is not ASCII, and so can tell it anything."""
    with open_bytes(path, member) as stream:
        while (sample := stream.read(2 * PEEK)).isascii() and sample and not peek:
            pass
        while not sample[-2:].isascii() and len(sample) < BLOCK and (rest_of_character := stream.read(2)):
            sample += rest_of_character
    # Identifiers are not prose, so judge by what decodes, not by what looks like language.
    best = charset_normalizer.from_bytes(
        sample, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=math.inf, preemptive_behaviour=False
    ).best()
    if best is None:
        raise not_text(path.name)
    return best.encoding.replace("utf_8", "utf_8_sig")


def read_lines(text: TextIO, name: str, about: int = BLOCK) -> str:
    """About so many characters, up to the end of a line. Empty at the end of the file."""
    block = text.read(about)
    room = MAX_LINE - (len(block) - block.rfind("\n") - 1)
    rest = text.readline(room + 1)
    if len(rest.removesuffix("\n")) > room:
        raise line_too_long(name)
    return block + rest


def not_text(name: str) -> Refused:
    return Refused(
        f"{name} is not text in one of UTF-8, UTF-16 with a byte-order mark, or Windows-1252.\n"
        'Save it as "CSV UTF-8" or as xlsx.'
    )


def line_too_long(name: str) -> Refused:
    return Refused(
        f"{name} has a line of more than {MAX_LINE >> 20} MiB, which is the limit.\n"
        "Save it with one row or record on each line."
    )
