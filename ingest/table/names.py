"""What two spellings of one identifier have in common. The key is null where spelling cannot vary."""

from collections.abc import Callable
from contextlib import suppress

import polars as pl

SpellingKey = Callable[[pl.Series], pl.Series]

_HEX = "^0[xX][0-9a-fA-F]+$"
_GARBLED = r"[\xC2-\xC5][^\x00-\x7F]"  # UTF-8 that was read as Windows-1252.


def code_key(codes: pl.Series) -> pl.Series:
    """Without case, accents, spaces or a final point. Other punctuation counts, since 1.1 is not 11."""
    key = _unaccented(codes).str.replace_all(r"\s|\.$", "")
    return key.set(~codes.str.contains(r"\pL") | codes.str.contains(_HEX), None)


def party_key(names: pl.Series) -> pl.Series:
    """The name or number of a firm, also without punctuation and leading zeros. Short numbers keep their marks."""
    bare = _unaccented(names).str.replace_all("&", "and", literal=True).str.replace_all(r"[^\pL\pM\pN]", "")
    keeps_marks = (~bare.str.contains(r"\pL") & (bare.str.len_chars() < 7)) | names.str.contains(_HEX)
    return names.zip_with(keeps_marks, bare).str.replace(r"^0+(\d+)$", "${1}")


def _unaccented(names: pl.Series) -> pl.Series:
    if len(garbled := names.filter(names.str.contains(_GARBLED)).unique()):
        names = names.replace(garbled, [_repaired(name) for name in garbled])
    return names.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"[\x{300}-\x{36F}]", "")


def _repaired(name: str) -> str:
    with suppress(UnicodeError):
        return name.encode("cp1252").decode()
    return name
