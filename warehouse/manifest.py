"""The manifest: the workspace's only mutable state, replaced whole by rename."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from msgspec import DecodeError, Struct, field, json

from warehouse.errors import Refused

FORMAT = 1


class Fragment(Struct, kw_only=True, gc=False):
    """One immutable Parquet file. `shape` stands for its columns, `digest` for its rows, `sha256` for its bytes."""

    table: str
    partition: str
    path: str
    rows: int
    shape: str
    digest: str
    sha256: str
    size: int
    modified_ns: int
    lost: bool = False

    @property
    def folder_key(self) -> str:
        return self.path.split("/")[-2].partition("=")[0]


class Origin(Struct, kw_only=True):
    """Where an input came from and how it was read."""

    kind: str
    market: str
    name: str
    layout: str
    sha256: str
    roles: dict[str, str | list[str]] = {}


class Receipt(Origin, kw_only=True):
    """What one input brought. Of the inputs of one `edition`, only the newest is kept."""

    id: str
    edition: str
    files: list[Fragment]

    @property
    def lost(self) -> bool:
        return any(file.lost for file in self.files)


class Failure(Struct, kw_only=True):
    expectation: str
    reason: str
    samples: list[dict[str, Any]] = []


class Verdict(Struct, kw_only=True):
    """`failed` speaks of the data. `crashed` says that the step itself broke, so it is tried again."""

    outcome: Literal["passed", "failed", "crashed"] = "passed"
    failures: list[Failure] = []
    facts: dict[str, Any] = {}

    @property
    def reason(self) -> str:
        return "; ".join(failure.reason for failure in self.failures)


class Record(Struct, kw_only=True):
    """What a step made of one partition, and the fingerprint of what it made it from."""

    fingerprint: str
    files: list[Fragment] = []
    verdict: Verdict = field(default_factory=Verdict)


class Manifest(Struct, kw_only=True):
    format: int = FORMAT
    simulated: bool = False
    inputs: dict[str, Receipt] = {}
    records: dict[str, dict[str, Record]] = {}

    def files(self) -> Iterator[Fragment]:
        for receipt in self.inputs.values():
            yield from receipt.files
        for records in self.records.values():
            for record in records.values():
                yield from record.files


class _AnyFormat(Struct):
    format: int


def read_manifest(path: Path) -> Manifest:
    text = path.read_bytes()
    try:
        if (found := json.decode(text, type=_AnyFormat).format) > FORMAT:
            raise Refused(
                f"{path.parent} is a workspace of format {found}, and this bidaudit reads format {FORMAT}.\n"
                "Upgrade bidaudit to open it."
            )
        return json.decode(text, type=Manifest)
    except DecodeError:
        raise Refused(
            f"{path} is damaged. Restore it from a backup; the data beside it is untouched."
        ) from None


def write_manifest(manifest: Manifest, path: Path) -> None:
    draft = path.with_suffix(".draft")
    with draft.open("wb") as file:
        file.write(json.encode(manifest))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
