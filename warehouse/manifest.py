"""The manifest: what came in and what each step made of it. It can be rebuilt from the receipts and raw files."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from msgspec import DecodeError, Struct, field, json

from warehouse.errors import Refused

FORMAT = 2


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
    """What one input brought. Of the inputs of one `edition`, only the newest is kept.

    `replaces` holds the stems of the receipts that it took the place of.
    """

    id: str
    edition: str
    files: list[Fragment]
    added_ns: int = 0
    replaces: list[str] = []
    is_simulated: bool = False

    @property
    def stem(self) -> str:
        """The name of its file, which tells it from other times that the same input was added."""
        return f"{self.id}-{self.added_ns}"

    def supersedes(self, older: "Receipt") -> bool:
        """An edition named "NAME/..." is a lesser copy, which the edition "NAME" replaces too."""
        is_alike = (older.kind, older.market) == (self.kind, self.market)
        return is_alike and f"{older.edition}/".startswith(f"{self.edition}/")


class Failure(Struct, kw_only=True):
    """A rule that was broken: what is wrong, the limit that it passes, how to mend it, and some of the rows."""

    expectation: str
    reason: str
    limit: str = ""
    cure: str = ""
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
    inputs: dict[str, Receipt] = {}
    records: dict[str, dict[str, Record]] = {}

    @property
    def simulated(self) -> bool:
        return any(receipt.is_simulated for receipt in self.inputs.values())

    def files(self) -> Iterator[Fragment]:
        for receipt in self.inputs.values():
            yield from receipt.files
        for records in self.records.values():
            for record in records.values():
                yield from record.files


class _AnyFormat(Struct):
    format: int
    simulated: bool = False  # Format 1 said this of the whole workspace.


def read_manifest(path: Path) -> Manifest | None:
    """The manifest in today's format, or None if it is damaged or gone."""
    try:
        text = path.read_bytes()
        if (stored := json.decode(text, type=_AnyFormat)).format > FORMAT:
            raise Refused(
                f"{path.parent} is a workspace of format {stored.format}, and this bidaudit reads format "
                f"{FORMAT}.\nUpgrade bidaudit to open it."
            )
        manifest = json.decode(text, type=Manifest)
    except (FileNotFoundError, DecodeError, UnicodeDecodeError):
        return None
    manifest.format = FORMAT
    for receipt in manifest.inputs.values():
        receipt.is_simulated |= stored.simulated
    return manifest


def write_durably(content: Struct, path: Path) -> None:
    """Readers and crashes see the whole old file or the whole new one."""
    draft = path.with_suffix(".draft")
    with draft.open("wb") as file:
        file.write(json.encode(content))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
