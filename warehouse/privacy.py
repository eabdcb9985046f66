"""Hiding natural persons' tax numbers (CPFs), which sole traders also put in their names."""

import re
from typing import Any

CPF = r"\d{3}\.?\d{3}\.?\d{3}-?\d{2}"

# Hashes and the decimals of a number hold runs of digits too, so they are matched first and left alone.
_CANDIDATES = re.compile(
    rf"\b(?:0x[0-9a-f]+|(?=\d*[a-f])[0-9a-f]{{12,}}|0\.\d+)\b|(?<!\d)(?P<cpf>{CPF})(?!\d)"
)


def mask_cpfs(text: str) -> str:
    """Each CPF as ***.456.789-**, as the federal government publishes them. Bare digits must be a valid CPF."""
    return _CANDIDATES.sub(_mask, text)


def mask_within(value: Any) -> Any:
    """`mask_cpfs` on all the text inside lists and dicts."""
    if isinstance(value, dict):
        return {key: mask_within(item) for key, item in value.items()}
    if isinstance(value, list):
        return [mask_within(item) for item in value]
    return mask_cpfs(value) if isinstance(value, str) else value


def _mask(match: re.Match[str]) -> str:
    if not match["cpf"]:
        return match[0]
    from stdnum.br import cpf  # slow to import, and most text has no candidate

    if match["cpf"].isdigit() and not cpf.is_valid(match["cpf"]):
        return match[0]
    digits = cpf.compact(match["cpf"])
    return f"***.{digits[3:6]}.{digits[6:9]}-**"
