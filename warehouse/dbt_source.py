"""The dbt models, macros and tests that a build step runs, found without importing dbt."""

import json
import re
from functools import cache
from typing import Any

import yaml

from warehouse.code import DBT_PROJECT
from warehouse.steps import Step

_COMMENT = re.compile(r"\{#.*?#\}|^[ \t]*--[^\n]*", re.DOTALL | re.MULTILINE)
_MACRO = re.compile(r"\{%-?\s*(?:macro|test)\s+(\w+).*?\{%-?\s*end(?:macro|test)\s*-?%\}", re.DOTALL)


@cache
def declarations() -> dict[str, tuple[str, dict[str, Any]]]:
    """Each model's domain and its entry in the YAML beside it."""
    return {
        model["name"]: (path.parent.name, model)
        for path in sorted(DBT_PROJECT.glob("models/*/*/*.yml"))
        for model in yaml.load(path.read_bytes(), yaml.CSafeLoader).get("models", ())
    }


@cache
def models_of(step: Step) -> list[str]:
    """The marts that a step writes and their ancestors, back to the tables that it reads."""
    given = {table.replace(".", "__") for table in step.reads}
    wanted = [table.replace(".", "__") for table in step.writes]
    found: set[str] = set()
    while wanted:
        if (model := wanted.pop()) not in found | given:
            found.add(model)
            words = set(re.findall(r"\w+", " ".join(_with_macros(_files("models")[model]))))
            wanted += words & _files("models").keys()
    return sorted(found)


def source_of(step: Step) -> list[str]:
    """All that decides what a step's models give, without comments or descriptions."""
    declared = {name: json.dumps(_without_descriptions(entry)) for name, (_, entry) in declarations().items()}
    models = (f"{name}\n{_files('models')[name]}\n{declared.get(name)}" for name in models_of(step))
    project = yaml.load((DBT_PROJECT / "dbt_project.yml").read_bytes(), yaml.CSafeLoader)
    return [json.dumps(project), *_with_macros("\n".join(models))]


@cache
def _files(folder: str) -> dict[str, str]:
    texts = {path.stem: path.read_text("utf-8") for path in (DBT_PROJECT / folder).rglob("*.sql")}
    return {name: re.sub(r"\n\s*", "\n", _COMMENT.sub("", text)).strip() for name, text in texts.items()}


def _with_macros(text: str) -> list[str]:
    """The text, then each macro or generic test that it calls, however indirectly."""
    macros = {match[1]: match[0] for file in _files("macros").values() for match in _MACRO.finditer(file)}
    texts = [text]
    for each in texts:
        called = set(re.findall(r'(\w+)["(]', each))
        texts += [macros.pop(name) for name in sorted(called & macros.keys())]
    return texts


def _without_descriptions(entry: Any) -> Any:
    if isinstance(entry, dict):
        return {key: _without_descriptions(value) for key, value in entry.items() if key != "description"}
    return list(map(_without_descriptions, entry)) if isinstance(entry, list) else entry
