"""The receipts beside the raw files. They say which inputs the workspace holds, and the manifest follows them.

A receipt is `ID-TIME.json` while its input is held, and `ID-TIME.removed` once the input was removed or
replaced. That file is emptied when the input's raw files are deleted, but it stays, so that no older
manifest can bring the input back.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import DecodeError, json

from warehouse.catalog import RECEIPTS, receipt_names
from warehouse.errors import Refused
from warehouse.manifest import Manifest, Receipt, write_durably

_HELD, _REMOVED = ".json", ".removed"


def write_receipt(home: Path, receipt: Receipt) -> None:
    (home / RECEIPTS).mkdir(parents=True, exist_ok=True)
    write_durably(receipt, home / RECEIPTS / f"{receipt.stem}{_HELD}")


def retire_receipt(home: Path, stem: str) -> None:
    (home / RECEIPTS / f"{stem}{_HELD}").replace(home / RECEIPTS / f"{stem}{_REMOVED}")


def held_inputs(home: Path, manifest: Manifest) -> dict[str, Receipt]:
    """The inputs by id. One that only the manifest knows counts too, since format 1 kept no receipts apart."""
    held, removed = _stems(home)
    known = {receipt.stem: receipt for receipt in manifest.inputs.values()}
    known |= {stem: _read(home / RECEIPTS / f"{stem}{_HELD}") for stem in held - removed - known.keys()}
    removed |= {stem for receipt in known.values() for stem in receipt.replaces}
    return {receipt.id: receipt for stem, receipt in sorted(known.items()) if stem not in removed}


def tidy_receipts(home: Path, manifest: Manifest) -> None:
    """Write the receipts that only the manifest has, and retire those that others replace."""
    held, _ = _stems(home)
    for receipt in manifest.inputs.values():
        if receipt.stem not in held:
            write_receipt(home, receipt)
        for stem in held.intersection(receipt.replaces):
            retire_receipt(home, stem)


def removed_receipts(home: Path) -> Iterator[tuple[Path, Receipt]]:
    """Those whose raw files may still be on disk."""
    for stem in _stems(home)[1]:
        if (path := home / RECEIPTS / f"{stem}{_REMOVED}").stat().st_size:
            yield path, _read(path)


def _stems(home: Path) -> tuple[set[str], set[str]]:
    names = [os.path.splitext(name) for name in receipt_names(home)]  # noqa: PTH122 (there are thousands)
    return {stem for stem, end in names if end == _HELD}, {stem for stem, end in names if end == _REMOVED}


def _read(path: Path) -> Receipt:
    try:
        return json.decode(path.read_bytes(), type=Receipt)
    except DecodeError:
        raise Refused(
            f"The receipt {path} is damaged.\nRestore it from a backup, or delete it and add its file again."
        ) from None
