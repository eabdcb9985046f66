"""Making a manifest agree with what is on disk: the receipts, and the files as they are now."""

from collections.abc import Iterable
from pathlib import Path

from warehouse.domains import DOMAINS
from warehouse.files import is_intact
from warehouse.manifest import Manifest, Receipt
from warehouse.receipts import held_inputs


def follow_receipts(home: Path, manifest: Manifest) -> bool:
    """Take the inputs from their receipts, and drop what came of those that are gone. True if any changed."""
    inputs = held_inputs(home, manifest)
    before, after = ({r.stem: r for r in each.values()} for each in (manifest.inputs, inputs))
    manifest.inputs = inputs
    if gone := before.keys() - after.keys():
        # What was made of a replaced input stays published until its successor has passed.
        replaced = {stem for receipt in inputs.values() for stem in receipt.replaces}
        _withdraw(manifest, (before[stem] for stem in gone - replaced))
        _forget_vanished(manifest)
    return before.keys() != after.keys()


def forget_damaged(home: Path, manifest: Manifest) -> bool:
    """A damaged derived file is simply stale, and a raw one holds its partition back. True if any is news."""
    before = [(file.lost, file.modified_ns) for file in manifest.files()]
    for receipt in manifest.inputs.values():
        for file in receipt.files:
            file.lost = not is_intact(home, file)
    for records in manifest.records.values():
        for key, record in list(records.items()):
            if not all(is_intact(home, file) for file in record.files):
                del records[key]
    return before != [(file.lost, file.modified_ns) for file in manifest.files()]


def _withdraw(manifest: Manifest, removed: Iterable[Receipt]) -> None:
    """Unpublish whatever may have been computed from these inputs: their market, from their first day on."""
    for receipt in removed:
        first_day = min((f.partition for f in receipt.files if f.folder_key == "day"), default="")
        for domain in DOMAINS.values():
            published = manifest.records.get(domain.publish.name, {})
            for partition in list(published):
                if domain.market_of(partition) == receipt.market and partition >= first_day:
                    del published[partition]


def _forget_vanished(manifest: Manifest) -> None:
    """Drop the records of partitions and inputs that no longer exist, so that their files can go."""
    files = [file for receipt in manifest.inputs.values() for file in receipt.files]
    for domain in DOMAINS.values():
        partitions = domain.partitions_among(files)
        input_ids = {"", *manifest.inputs, *(step.as_input for step in domain.steps)}
        for records in (manifest.records.get(step.name, {}) for step in domain.chain):
            for key in list(records):
                partition, _, input_id = key.partition("/")
                if partition not in partitions or input_id not in input_ids:
                    del records[key]
