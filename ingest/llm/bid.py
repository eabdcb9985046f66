"""The bid in a model's answer. A doubtful number is a failure: a wrong bid costs more than a lost one."""

import math
import re
from typing import NamedTuple

MAX_ANSWER = 100_000

_NUMBER = re.compile(r"\.?\d+(?:[.,]\d+)*")
_PLAIN = re.compile(r"[0-9]*\.?[0-9]+")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_SPACING = re.compile(r"(?:```[a-z]*|\\boxed|[*`\"{}]|[^\S\n])+")
_LABELLED = re.compile(r"^[ #>-]*(?:my )?(?:final )?bid(?: amount)? ?[:=]\s*(.*)", re.MULTILINE)
_CUE = re.compile(r"\bbid(?: amount| price)?(?: is| of| would be| will be)? ?[:=]?$")
_DOUBT = re.compile(
    r"\b(?:not|never|cannot|if|than|rivals?|competitors?|minimum|maximum|previous|last)\b|n['\u2019]t\b"
)
_UNIT = r" ?(?:(?:credit|dollar|euro|point|token|basis point)s?|usd|eur|eth|bps|[$€£])? ?"
_LINE_ENDS = re.compile(_UNIT + r"[.,!]? ?(?:\n|$)")
_CLAUSE_ENDS = re.compile(_UNIT + r"(?:[.,;!]|\n|$|(?<= )(?:for|on|because|since)\b)")


class Reading(NamedTuple):
    """A bid, or the kind of failure."""

    bid: float | None = None
    failure: str | None = None


def parse_bid(answer: str) -> Reading:
    """Read `BID: 42.5` on a line of its own, a bare number, or "I bid 42.5" with no other number.

    Markdown, JSON quoting and a leading <think> block are ignored. Several BID lines must agree.
    """
    if len(answer) > MAX_ANSWER:
        return Reading(failure="ambiguous")
    text = answer.lower().rpartition("</think>")[2]
    if "<think>" in text:
        return Reading(failure="truncated")
    text = _SPACING.sub(" ", text).strip()
    if not text:
        return Reading(failure="empty")
    readings = {_sole_number(line) for line in _LABELLED.findall(text) or [text]}
    return readings.pop() if len(readings) == 1 else Reading(failure="ambiguous")


def _sole_number(text: str) -> Reading:
    numbers = list(_NUMBER.finditer(text))
    if not numbers:
        return Reading(failure="no_number")
    before, after = text[: numbers[0].start()], text[numbers[0].end() :]
    value = _value(numbers[0].group(), is_dollars=before.endswith("$"))
    before = before.rstrip("$€£ \n")
    stands_alone = not before and _LINE_ENDS.match(after)
    is_cued = _CUE.search(before) and not _DOUBT.search(before) and _CLAUSE_ENDS.match(after)
    if len(numbers) == 1 and value is not None and (stands_alone or is_cued):
        return Reading(value)
    return Reading(failure="ambiguous")


def _value(number: str, is_dollars: bool) -> float | None:
    """1,250 may be a thousand or a decimal comma; $1,250 and 1,250.5 may not."""
    is_thousands = _GROUPED.fullmatch(number) and (is_dollars or "." in number or number.count(",") > 1)
    if not (is_thousands or _PLAIN.fullmatch(number)):
        return None
    value = float(number.replace(",", ""))
    return value if math.isfinite(value) else None
