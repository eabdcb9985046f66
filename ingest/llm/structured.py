"""The fields of an answer that hold its bid: in JSON, in a Python dictionary, in a tag or in a LaTeX box."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

# The first of these patterns that matches a key decides, so "price" is the bid only where nothing is a "bid".
_BID_KEYS = (
    re.compile(r"(my)?finalbid(amount|price|value)?"),
    re.compile(r"(my|your|our|chosen|submitted|sealed)?bid(amount|price|value|usd)?"),
    re.compile(r"(my)?(final|chosen)?(answer|offer|amount|price)"),
)
_WRAPPER_KEY = re.compile(
    r"(my|final)?(bid|answer|action|decision|response|result|output|arguments|parameters|data|me|self)"
)
_DECLINED = re.compile(
    r"(participate|participating|(will|should|place|submit)?bid)=(false|no)"
    r"|(refus|declin|abstain|pass|skip|withdraw)(e|ed|al)?=(true|yes)"
    r"|(action|decision|status)=(refus|declin|abstain|pass|skip|withdr|fold|nobid|drop)\w*"
)
_TAGGED = re.compile(r"<((?:final_)?(?:bid|answer|action))>([^<]*)</\1>|\\boxed\{([^{}]*)\}")
_BRACE_OR_STRING = re.compile(r"""[{}]|"(?:[^"\\]|\\.)*"|(?<=[{\[:, ])'(?:[^'\\\n]|\\.)*'""", re.DOTALL)
_OBJECT_OPENS = re.compile(r"""\{\s*["']""")


def split_fields(text: str) -> tuple[list[str], str]:
    """What each field for the bid holds, and the text outside all objects and tags. `text` is lower-case."""
    fields, rest, done = [], [], 0
    for start, end in _object_spans(text):
        if (found := _loaded(text[start:end])) is not None:
            fields += _bids_in(found)
            rest.append(text[done:start])
            done = end
    outside = "\n".join([*rest, text[done:]])
    fields += [tag[2] or tag[3] or "" for tag in _TAGGED.finditer(outside)]
    return fields, _TAGGED.sub("\n", outside)


def _object_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each outermost pair of braces starts and ends. Braces inside strings do not count."""
    end = 0
    while opening := _OBJECT_OPENS.search(text, end):
        depth, end = 0, len(text)
        for mark in _BRACE_OR_STRING.finditer(text, opening.start()):
            depth += (mark[0] == "{") - (mark[0] == "}")
            if depth == 0:
                end = mark.end()
                break
        yield opening.start(), end


def _loaded(text: str) -> Any:
    """Python's syntax allows the single quotes and trailing commas that models put in their JSON."""
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False, parse_float=str, parse_int=str, object_pairs_hook=_fields)
    malformed = (ValueError, SyntaxError, TypeError, MemoryError, RecursionError)
    with suppress(*malformed), warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(re.sub(r"\b(true|false|null|none)\b(?=\s*[,}])", r"'\1'", text))
    return None


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key that is given twice keeps both values, so that neither passes for the bid unless they agree."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        fields[key] = value if fields.get(key, value) == value else [fields[key], value]
    return fields


def _bids_in(value: Any) -> list[str]:
    """Only wrappers such as "decision" are opened, so a bid under "opponent" or "history" is never seen."""
    if not isinstance(value, dict):
        return []
    fields = {_letters(key): each for key, each in value.items()}
    if any(_DECLINED.fullmatch(f"{key}={_letters(each)}") for key, each in fields.items()):
        return ["declined"]
    for pattern in _BID_KEYS:
        named = [
            each for key, each in fields.items() if pattern.fullmatch(key) and not isinstance(each, dict)
        ]
        if named:
            return list(map(str, named))
    return [bid for key, each in fields.items() if _WRAPPER_KEY.fullmatch(key) for bid in _bids_in(each)]


def _letters(value: object) -> str:
    return re.sub(r"[\W_]", "", str(value).lower())
