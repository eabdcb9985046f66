"""The values that MEV sources hold, and how each is read. What cannot be read becomes null."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

WEI_TYPE = pa.decimal128(38, 0)
NUMBER = re.compile(r"[0-9]{1,40}(\.[0-9]{1,40})?([eE][+-]?[0-9]{1,2})?")
ROUNDED_BY_A_SPREADSHEET = re.compile(r"[0-9](\.[0-9]{1,5})?E\+[0-9]+")
FLAGS = {"true": True, "1": True, "1.0": True, "false": False, "0": False, "0.0": False}


@dataclass(frozen=True)
class Field:
    read: Callable[[pa.Array], pa.Array]
    expects: str
    is_required: bool = False

    @property
    def required(self) -> Self:
        return replace(self, is_required=True)

    def parse(self, cells: pa.Array) -> pa.Array:
        """A dictionary is read once per distinct value, and stays a dictionary if it holds text."""
        if not pa.types.is_dictionary(cells.type):
            return self.read(cells.cast(pa.string()))
        values = self.parse(cells.dictionary)
        return (values.dictionary_encode() if values.type == pa.string() else values).take(cells.indices)


def only_where(keep: pa.Array, values: pa.Array) -> pa.Array:
    return values if keep.false_count == 0 else pc.if_else(keep, values, None)


def each(read: Callable[[str], object], cells: pa.Array, to: pa.DataType) -> pa.Array:
    return pa.array([None if cell is None else read(cell) for cell in cells.to_pylist()], to)


def as_text(extra_data: pa.Array) -> pa.Array:
    """What checked hex spells in UTF-8. A client's default extraData is RLP, which spells nothing."""

    def decoded(digits: str) -> str | None:
        try:
            return bytes.fromhex(digits[2:]).decode()
        except ValueError:
            return None

    return each(decoded, extra_data, pa.string())


def _whole(cells: pa.Array, *, digits: int, to: pa.DataType) -> pa.Array:
    is_odd = pc.invert(pc.ascii_is_decimal(cells))
    if is_odd.true_count:
        respelt = each(_plain_digits, cells.filter(is_odd), pa.string())
        cells = pc.replace_with_mask(cells, is_odd, respelt)
    return only_where(pc.less_equal(pc.binary_length(cells), digits), cells).cast(to)


def _plain_digits(text: str) -> str | None:
    """A whole number that went through a float, as in 7613244.0 or 9.6724880390124e+16."""
    if not NUMBER.fullmatch(text) or ROUNDED_BY_A_SPREADSHEET.fullmatch(text):
        return None
    number = Decimal(text)
    return str(int(number)) if number == int(number) else None


def _hex(cells: pa.Array, *, fewest: int, most: int) -> pa.Array:
    """Trimming the digits off must leave just the prefix, which is quicker to find out than by a pattern."""
    lower, length = pc.ascii_lower(cells), pc.binary_length(cells)
    fits = pc.and_(pc.greater_equal(length, fewest + 2), pc.less_equal(length, most + 2))
    return only_where(pc.and_(fits, pc.equal(pc.ascii_rtrim(lower, "0123456789abcdef"), "0x")), lower)


def _flag(cells: pa.Array) -> pa.Array:
    return pa.array(FLAGS.values()).take(pc.index_in(pc.ascii_lower(cells), pa.array(FLAGS.keys())))


def one_of(meanings: dict[str, str]) -> Field:
    """A code, read as what it stands for."""
    codes, values = pa.array(meanings.keys()), pa.array(meanings.values())
    return Field(lambda cells: values.take(pc.index_in(cells, codes)), f"one of {', '.join(meanings)}")


SLOT = Field(partial(_whole, digits=9, to=pa.int64()), "a slot number").required
WHOLE = Field(partial(_whole, digits=15, to=pa.int64()), "a whole number with all its digits")
WEI = Field(partial(_whole, digits=38, to=WEI_TYPE), "a whole number of wei with all its digits").required
HASH = Field(partial(_hex, fewest=64, most=64), "0x and 64 hex digits")
ADDRESS = Field(partial(_hex, fewest=40, most=40), "0x and 40 hex digits")
KEY = Field(partial(_hex, fewest=96, most=96), "0x and 96 hex digits")
SHORTENED_KEY = Field(partial(_hex, fewest=1, most=96), "0x and up to 96 hex digits")
EXTRA_DATA = Field(partial(_hex, fewest=0, most=64), "0x and up to 64 hex digits")
FLAG = Field(_flag, "true or false")
TEXT = Field(lambda cells: cells, "text")
