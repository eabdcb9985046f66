"""From a file of OCDS JSON to one compiled release per contracting process."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import ijson

from ingest.procurement.ocds.fields import Json, objects, text
from ingest.table.documents import json_items, open_json


def processes(path: Path) -> Iterator[tuple[int, Any]]:
    """Each process with the number of its last record. A record without an ocid comes out as it is.

    A first pass counts the records of each process, so that only unfinished processes are held in memory.
    """
    prefix = _prefix(path)
    awaited = Counter(map(text, json_items(path, f"{prefix}.ocid".lstrip("."))))
    held: dict[str, list[Json]] = defaultdict(list)
    for number, record in enumerate(json_items(path, prefix), start=1):
        if not (ocid := text(record, "ocid")):
            yield number, record
            continue
        held[ocid] += objects(record, "compiledRelease") or objects(record, "releases") or [record]
        awaited[ocid] -= 1
        if awaited[ocid] == 0:
            yield number, _compile(ocid, held.pop(ocid))
    for ocid, releases in held.items():  # left over only if a record repeats its "ocid" key
        yield number, _compile(ocid, releases)


def _prefix(path: Path) -> str:
    """Where the releases or records are: in a package, in an array, or one after another."""
    with open_json(path) as stream:
        for place, event, key in ijson.parse(stream, multiple_values=True):
            if event == "map_key" and place in ("", "item"):
                if key in ("releases", "records"):
                    return f"{place}.{key}.item".lstrip(".")
                if key == "ocid":
                    return place
    return ""


def _compile(ocid: str, releases: list[Json]) -> Json:
    """The standard's merge: later releases override earlier ones. Equal dates keep the file's order."""
    compiled: Json = {}
    for release in sorted(releases, key=_published):
        compiled = _merge(compiled, release)
    return compiled | {"ocid": ocid}


def _published(release: Json) -> datetime:
    try:
        moment = datetime.fromisoformat(str(release.get("date")))
    except ValueError:
        moment = datetime(1, 1, 2, tzinfo=UTC)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _merge(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merge(old.get(key), value) for key, value in new.items()}
    if _is_keyed(old) and _is_keyed(new):
        merged = {str(each["id"]): each for each in old}
        for each in new:
            merged[str(each["id"])] = _merge(merged.get(str(each["id"])), each)
        return list(merged.values())
    return new


def _is_keyed(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) and "id" in each for each in value)
