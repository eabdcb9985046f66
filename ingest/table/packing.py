"""The bytes of a plain, compressed or zipped file, checked as they stream."""

import bz2
import io
import lzma
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any, BinaryIO

from isal import igzip, igzip_lib

from warehouse.errors import Refused

MAX_EXPANSION = 250
FREE_BYTES = 32 << 20  # Up to this size, a file may expand at any ratio.

_GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"
_ISAL_ERROR: Any = igzip_lib.IsalError  # Its type stub takes the class for an instance.
_DAMAGE = (EOFError, OSError, lzma.LZMAError, _ISAL_ERROR, struct.error, zipfile.BadZipFile, zlib.error)


def members(path: Path) -> list[str]:
    """The files in a zip, without those that macOS adds. Empty if `path` is not a zip."""
    with path.open("rb") as file:
        if file.read(4) not in (b"PK\3\4", b"PK\5\6"):
            return []
        with _refusing_damage(path), zipfile.ZipFile(file) as archive:
            names = [info.filename for info in archive.infolist() if not info.is_dir()]
    return [name for name in names if not PurePosixPath(name).name.startswith(".")]


@contextmanager
def open_bytes(path: Path, member: str | None = None) -> Iterator[BinaryIO]:
    """The unpacked content of a file, or of one member of a zip. Checksums are verified at its end."""
    member = member or _only_member(path)
    with ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        if member:
            with _refusing_damage(path):
                unpacked = _unzip(path, file, member, stack)
        elif file.peek(2).startswith(_GZIP_HEADER[:2]):
            unpacked = stack.enter_context(igzip.GzipFile(fileobj=file))
        elif re.match(rb"BZh\d1AY", file.peek(7)):
            unpacked = stack.enter_context(bz2.BZ2File(file))
        elif file.peek(6).startswith(b"\xfd7zXZ\0"):
            unpacked = stack.enter_context(lzma.LZMAFile(file))
        else:
            yield file
            return
        yield stack.enter_context(io.BufferedReader(_Guarded(path, file, unpacked)))


def first_bytes(path: Path, count: int, member: str | None = None) -> bytes:
    with open_bytes(path, member) as stream:
        return stream.read(count)


def _only_member(path: Path) -> str | None:
    names = members(path)
    if len(names) > 1:
        raise Refused(
            f"{path.name} holds {len(names)} files ({', '.join(names[:5])}) in no known layout.\n"
            "Unzip it and add the tables that you want."
        )
    return names[0] if names else None


def _unzip(path: Path, file: BinaryIO, member: str, stack: ExitStack) -> Any:
    archive = stack.enter_context(zipfile.ZipFile(file))
    info = archive.getinfo(member)
    _check_expansion(path, info.compress_size, info.file_size)
    try:
        stream = stack.enter_context(archive.open(info))
    except RuntimeError as error:
        raise Refused(
            f"{path.name} needs a password, or is packed in an unusual way.\nUnzip it and add its content."
        ) from error
    if info.compress_type != zipfile.ZIP_DEFLATED:
        return stream
    return stack.enter_context(igzip.GzipFile(fileobj=_AsGzip(file, info)))


class _AsGzip(io.RawIOBase):
    """A deflated member framed as gzip, which isal inflates and checks three times faster than zipfile."""

    def __init__(self, file: BinaryIO, info: zipfile.ZipInfo) -> None:
        file.seek(info.header_offset + 26)
        name_length, extra_length = struct.unpack("<HH", file.read(4))
        file.seek(name_length + extra_length, io.SEEK_CUR)
        trailer = struct.pack("<II", info.CRC, info.file_size % 2**32)
        self._parts: list[IO[bytes]] = [io.BytesIO(_GZIP_HEADER), file, io.BytesIO(trailer)]
        self._left = [len(_GZIP_HEADER), info.compress_size, len(trailer)]

    def readinto(self, buffer: Any) -> int:
        for index, part in enumerate(self._parts):
            if data := part.read(min(len(buffer), self._left[index])):
                self._left[index] -= len(data)
                buffer[: len(data)] = data
                return len(data)
        return 0


class _Guarded(io.RawIOBase):
    """Refuses damage and runaway expansion as they show, whatever the archive declared."""

    def __init__(self, path: Path, packed: BinaryIO, unpacked: Any) -> None:
        self._path, self._packed, self._unpacked = path, packed, unpacked
        self._start, self._size = packed.tell(), 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _refusing_damage(self._path):
            count: int = self._unpacked.readinto(buffer)
        self._size += count
        _check_expansion(self._path, self._packed.tell() - self._start, self._size)
        return count


def _check_expansion(path: Path, packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_BYTES, MAX_EXPANSION * packed):
        raise Refused(
            f"{path.name} unpacks to more than {MAX_EXPANSION} times its size, which is the limit.\n"
            "If you trust it, unpack it yourself and add its content."
        )


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise damaged(path, error) from error


def damaged(path: Path, error: Exception) -> Refused:
    cause = str(error).partition("\n")[0]
    return Refused(f"{path.name} is damaged or cut short ({cause}).\nGet a new copy of it.")
