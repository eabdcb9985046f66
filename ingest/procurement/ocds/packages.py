"""The releases in a JSON file: in packages, in records, in an array, or one after another."""

import mmap
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec import Raw

from ingest.procurement.ocds.schema import Release, conformed
from ingest.table.packing import damaged, members
from ingest.table.text import BLOCK, open_text
from warehouse.errors import Refused

_NOTHING = Raw(b"null")


class _Package(msgspec.Struct, rename="camel", gc=False):
    """A package or a record. Its parts are left undecoded, so that only one release is in memory at a time."""

    compiled_release: Raw = _NOTHING
    records: Raw = _NOTHING
    releases: Raw = _NOTHING


_values = msgspec.json.Decoder(Raw).decode_lines
_package = msgspec.json.Decoder(_Package | list[Raw] | str | float | bool | None).decode
_release = msgspec.json.Decoder(Release).decode


def documents(path: Path) -> Sequence[str | None]:
    """The JSON files in a zip of several, or else None for the file itself."""
    zipped = members(path)
    return [name for name in zipped if name.lower().endswith((".json", ".jsonl"))] if zipped[1:] else [None]


def releases(path: Path, encoding: str | None) -> Iterator[Release]:
    """Every release, in the file's order. A record gives its compiled release, or else its releases."""
    for member in documents(path):
        yield from _of_member(path, member, encoding)


def _of_member(path: Path, member: str | None, encoding: str | None) -> Iterator[Release]:
    with open_text(path, member, encoding) as text, tempfile.TemporaryFile() as unpacked:
        while block := text.read(BLOCK):
            unpacked.write(block.encode())
        unpacked.write(b"\n")  # An empty file cannot be mapped.
        unpacked.flush()
        content = mmap.mmap(unpacked.fileno(), 0, access=mmap.ACCESS_READ)
    try:
        yield from _within(_values(content))
    except msgspec.DecodeError as error:
        raise damaged(path, error) from error
    except RecursionError:
        raise Refused(
            f"{path.name} nests JSON too deeply to be OCDS.\nCheck that it is the file you meant to add."
        ) from None


def _within(documents: Iterable[Raw]) -> Iterator[Release]:
    for document in documents:
        outer = _package(document)
        if isinstance(outer, list):
            yield from _within(outer)
        elif isinstance(outer, _Package):
            parts = [part for part in msgspec.structs.astuple(outer) if part != _NOTHING]
            yield from _within(parts[:1]) if parts else [_decoded(document)]


def _decoded(release: Raw) -> Release:
    try:
        return _release(release)
    except msgspec.ValidationError:
        return conformed(msgspec.json.decode(release))
