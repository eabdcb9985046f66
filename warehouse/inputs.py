"""Committing and taking back inputs."""

from collections.abc import Collection
from pathlib import Path

from warehouse.domains import DOMAINS
from warehouse.errors import Refused
from warehouse.files import sha256_of
from warehouse.manifest import Manifest, Receipt
from warehouse.plan import Plan
from warehouse.workspace import Workspace


def commit_input(workspace: Workspace, receipt: Receipt, replacing: Collection[Receipt] = ()) -> None:
    """Record an input whose files are written, in place of any older copy and of those it is `replacing`.

    The catalog is left for the caller to bring up to date, since a fetch commits many inputs in a row.
    """
    with workspace.writing(refresh=False) as manifest:
        _check_market(manifest, receipt)
        replaced = [
            older
            for older in manifest.inputs.values()
            if older.id in {receipt.id, *(each.id for each in replacing)}
            or (older.kind, older.market, older.edition) == (receipt.kind, receipt.market, receipt.edition)
        ]
        for older in replaced:
            del manifest.inputs[older.id]
        manifest.inputs[receipt.id] = receipt
        if replaced:
            _forget_vanished(workspace, manifest)
        workspace.save()


def find_input(manifest: Manifest, name: str) -> Receipt:
    """The input with this id, or else with this file's contents, or else with this file name."""
    if name in manifest.inputs:
        return manifest.inputs[name]
    path = Path(name)
    sha256 = sha256_of(path) if path.is_file() else None
    found = [r for r in manifest.inputs.values() if r.sha256 == sha256]
    found = found or [r for r in manifest.inputs.values() if r.name == path.name]
    if not found:
        raise Refused(f'No input is known as "{name}".\nList them with:  bidaudit status')
    if len(found) > 1:
        choices = ", ".join(f"{r.id} ({r.kind}, {r.market})" for r in found)
        raise Refused(f'Several inputs are known as "{name}": {choices}.\nName one by its id.')
    return found[0]


def remove_input(workspace: Workspace, receipt: Receipt) -> None:
    """Take an input back, and withdraw at once whatever may have been computed from it."""
    with workspace.writing() as manifest:
        del manifest.inputs[receipt.id]
        first_day = min((f.partition for f in receipt.files if f.folder_key == "day"), default="")
        for domain in DOMAINS.values():
            published = manifest.records.get(domain.publish.name, {})
            for partition in list(published):
                if domain.market_of(partition) == receipt.market and partition >= first_day:
                    del published[partition]
        _forget_vanished(workspace, manifest)
        workspace.save()


def _check_market(manifest: Manifest, receipt: Receipt) -> None:
    """A market's name stands for one domain, since findings are looked up by it."""
    domain_of = {table: domain.name for domain in DOMAINS.values() for table in domain.raw}

    def domains(of: Receipt) -> set[str]:
        return {domain_of[file.table] for file in of.files if file.table in domain_of}

    for other in manifest.inputs.values():
        if other.market == receipt.market and len(domains(other) | domains(receipt)) > 1:
            raise Refused(
                f'The market "{receipt.market}" holds {other.kind}, so it cannot take {receipt.kind}.\n'
                "Name another with:  --market NAME"
            )


def _forget_vanished(workspace: Workspace, manifest: Manifest) -> None:
    for plan in (Plan(domain, manifest, workspace.settings) for domain in DOMAINS.values()):
        for step in plan.domain.chain:
            keys = plan.unit_keys(step)
            records = manifest.records.get(step.name, {})
            manifest.records[step.name] = {key: record for key, record in records.items() if key in keys}
