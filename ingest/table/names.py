"""What two spellings of one identifier have in common. The key is null where spelling cannot vary."""

from collections.abc import Callable
from contextlib import suppress

import polars as pl

SpellingKey = Callable[[pl.Series], pl.Series]

_HEX = "^0[xX][0-9a-fA-F]+$"
_SHORT_FORMS = {
    "&": "and", " incorporated": " inc", " corporation": " corp", " company": " co", " limited": " ltd",
    " limitada": " ltda", "株式会社": "(株)", "有限会社": "(有)",
}  # fmt: skip
_LEGAL_FORM = r"[ ,]+(?:inc|llc|ltda?|co|corp|plc|gmbh|ag|bv|s\.?a|srl|spa|eireli|epp|me)\.?$"
_MARKUP = r"</?[a-z]+\s?/?>|\x1B\[[\d;]*m"  # Copying from a web page or a terminal leaves these.
_ENTITIES = {"&amp;": "&", "&nbsp;": " ", "&quot;": '"', "&#39;": "'"}
_GARBLED = r"[\xC2-\xC5][^\x00-\x7F]"  # UTF-8 that was read as Windows-1252.


def code_key(codes: pl.Series) -> pl.Series:
    """Without case, accents, spaces or a final point. Other punctuation counts, since 1.1 is not 11."""
    key = _unaccented(codes).str.replace_all(r"\s|\.$", "")
    return key.set(~codes.str.contains(r"\pL") | codes.str.contains(_HEX), None)


def party_key(names: pl.Series) -> pl.Series:
    """The name or number of a firm, also without punctuation and leading zeros. Short numbers keep their marks."""
    words = _unaccented(names).str.replace_many(_SHORT_FORMS, leftmost=True).str.strip_prefix("the ")
    bare = words.str.replace_all(r"[^\pL\pM\pN]", "")
    keeps_marks = (~bare.str.contains(r"\pL") & (bare.str.len_chars() < 7)) | names.str.contains(_HEX)
    return names.zip_with(keeps_marks, bare).str.replace(r"^0+(\d+)$", "${1}")


def apart_by_legal_form(names: pl.Series) -> list[list[str]]:
    """The groups of names that differ only in a legal form such as Ltd, and may be one firm or sister firms."""
    if not names.str.contains(r"[ ,]").any():
        return []
    shortened = _unaccented(names).str.replace_many(_SHORT_FORMS, leftmost=True).str.replace(_LEGAL_FORM, "")
    keys = pl.DataFrame({"name": names, "whole": party_key(names), "stem": party_key(shortened)})
    rivals = keys.filter(pl.n_unique("whole").over("stem") > 1).sort("name")
    return rivals.group_by("stem", maintain_order=True).agg("name")["name"].to_list()


def _unaccented(names: pl.Series) -> pl.Series:
    names = names.str.replace_all(_MARKUP, "").str.replace_many(_ENTITIES)
    if len(garbled := names.filter(names.str.contains(_GARBLED)).unique()):
        names = names.replace(garbled, [_repaired(name) for name in garbled])
    return names.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"[\x{300}-\x{36F}]", "")


def _repaired(name: str) -> str:
    with suppress(UnicodeError):
        return name.encode("cp1252").decode()
    return name
