"""Where plain, lower-case text gives the writer's own bid. Only known wordings count."""

import math
import re
from collections.abc import Iterator
from itertools import islice

STATEMENTS_PER_SENTENCE = 4
"""A sentence with more is a model stuck in a loop, and reading it all would take minutes."""

_MARKUP = re.compile(r"(?:```[a-z]*|\\(?=\$)|[*`\"{}]|[^\S\n])+")
_SENTENCE_END = re.compile(r"(?<=[.!?;]) |\n")

_AMOUNT = re.compile(
    r"(?P<sign>[$€£])? ?(?P<number>\.?\d+(?:[.,]\d+)*+)"
    r" ?(?:(?:credit|dollar|euro|point|token|basis point)s?|usd|eur|eth|bps|[$€£])? ?(?P<after>.*)"
)
_PLAIN = re.compile(r"[0-9]*\.?[0-9]+")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")

_REASON = r"\b(?:because|since|as|given|which|so that|in order to|to (?=[a-z]))"
_REMARK = re.compile(rf"$|[.,;!(#]|//|[-\u2013] |\u2014|{_REASON}|(?:for|on|in|this)\b")
# What follows a number can make it one of several, a multiple, or somebody else's.
_QUALIFIER = re.compile(
    r"\W*(?:\d[\d.,]*+(?! ?%| ?[-+*/x] )"
    r"|(?:or|to (?=\W?\d)|maybe|perhaps|possibly|thousand|million|k|cents|percent)\b)"
)
_DOUBT = re.compile(
    r"\b(?:if|unless|suppos\w+|assum\w+|imagine|example|when|whether|last|previous\w*|earlier|said|says?"
    r"|normally|usually|otherwise|but|not(?=[ )]*$))\b|\?"
)
_OTHERS = r"\b(?:rival|competitor|opponent|other (?:player|bidder|agent)|their|his|her|history)s?\b"
_ABOUT_OTHERS = re.compile(rf"{_OTHERS}|\b(?:last|previous|example)")
_LABEL = re.compile(
    r"[ #>-]*(?:my )?(final |chosen )?(?:bid(?: amount| price)?|(?(1)(?:price|answer)|answer)) ?[:=]"
)
_STATEMENT = re.compile(
    r"(?:^|(?<=[,:] )|(?<=\bso )|(?<=\btherefore )|(?<=\bthus )|(?<=\band ))"
    r"(?:(?:i|we)(?P<intent>['\u2019](?:ll|d|m)| will| would| shall| am| have)?(?: therefore| now)?"
    r"(?: (?:going|like|choose|chosen|decided?|want|plan) to)?"
    r" (?:bid|bidding|offer|(?:submit|place|make|go with) (?:a|my) bid of)"
    r"|(?P<noun>(?:my |our |^the |^a |^)(?:final )?bid(?: amount| price)?"
    r"(?: (?:for|in) this \w+)?(?: is| of| would be| will be)?))"
    r" ?:? ?(?=[$€£]? ?\.?\d)"
)
_DECLINES = re.compile(
    r"\bi(?: must| will|['\u2019]ll)? (?:refuse|decline|pass|abstain|withdraw)"
    r"(?: to bid| from bidding| my bid)?(?: (?:on |in )?this \w+)? ?(?:[.!]|$)"
    r"|\bi (?:will not|won['\u2019]t|cannot|can['\u2019]t) (?:bid|participate|place a bid) ?(?:[.!]|$)",
    re.MULTILINE,
)


def without_markup(text: str) -> str:
    """The lines that hold anything, without Markdown and quotes. A line that ends in a colon runs on."""
    lines = (line.strip() for line in _MARKUP.sub(" ", text).splitlines())
    return "\n".join(filter(None, lines)).replace(" :", ":").replace(":\n", ": ")


def labelled(text: str) -> list[str]:
    """What follows each label such as "BID:" that opens a sentence. A final bid outranks the others."""
    found: dict[bool, list[str]] = {True: [], False: []}
    for sentence in _SENTENCE_END.split(text):
        lead_in, colon, rest = sentence.partition(": ")
        is_introduced = colon and not _ABOUT_OTHERS.search(lead_in)
        if label := _LABEL.match(sentence) or (_LABEL.match(rest) if is_introduced else None):
            found[bool(label[1])].append(label.string[label.end() :].strip())
    return found[True] or found[False]


def stated(text: str) -> Iterator[str]:
    """What follows each "I will bid" or "my bid is", and a first or last line that is only a number."""
    lines = text.splitlines()
    for line in {*lines[:1], *lines[-1:]}:
        if (amount := _AMOUNT.fullmatch(line)) and re.fullmatch(r"[.!]?|\(.*\)", amount["after"]):
            yield line
    for sentence in _SENTENCE_END.split(text):
        for statement in islice(_STATEMENT.finditer(sentence), STATEMENTS_PER_SENTENCE):
            before, after = sentence[: statement.start()], sentence[statement.end() :]
            # A bare "I bid" may be the past tense, as in "In round 3, I bid 50".
            may_be_past = not (statement["intent"] or statement["noun"]) and re.search(r"round \d", sentence)
            if not (may_be_past or _DOUBT.search(before) or re.search(rf"{_OTHERS}.*: $", before)):
                yield after


def declines(text: str) -> bool:
    return bool(_DECLINES.search(text))


def leading_amount(text: str) -> float | None:
    """The number with which the text starts, provided that no more than a remark on it follows."""
    amount = _AMOUNT.fullmatch(text.replace("\n", " "))
    if not amount or not _REMARK.match(after := amount["after"]) or _QUALIFIER.match(after):
        return None
    if _DOUBT.search(re.split(rf"{_REASON}|\((?!if)|, \w+:", after)[0]) or re.match(
        rf"\W*(the )?{_OTHERS}", after
    ):
        return None
    return _value(amount["number"], is_dollars=amount["sign"] == "$")


def _value(number: str, is_dollars: bool) -> float | None:
    """1,250 may be a thousand or a decimal comma; $1,250 and 1,250.5 may not."""
    is_thousands = _GROUPED.fullmatch(number) and (is_dollars or "." in number or number.count(",") > 1)
    if not (is_thousands or _PLAIN.fullmatch(number)):
        return None
    value = float(number.replace(",", ""))
    return value if math.isfinite(value) else None
