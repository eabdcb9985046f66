"""A workspace folder: any number of readers, and one writer at a time."""

import logging
import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from threading import local
from typing import TYPE_CHECKING

from warehouse import files
from warehouse.catalog import CATALOG, MANIFEST, SETTINGS, Catalog, settings_bytes, stamp_of
from warehouse.domains import DOMAINS
from warehouse.duck import Connection, connect
from warehouse.errors import Refused
from warehouse.manifest import Fragment, Manifest, read_manifest, write_manifest
from warehouse.plan import Plan
from warehouse.settings import Settings, parse_toml
from warehouse.steps import Domain

if TYPE_CHECKING:
    from filelock import BaseFileLock

log = logging.getLogger("bidaudit")


@dataclass
class _Hold:
    """What a writer knows while it has the lock."""

    manifest: Manifest
    named: set[str]  # the files that the manifest named when it was last saved
    verified: set[str] = field(default_factory=set)
    plans: dict[tuple[str, bytes], Plan] = field(default_factory=dict)  # good until the next save


class _Holds(local):
    """This thread's holds, by workspace. A process cannot take its own file lock twice."""

    def __init__(self) -> None:
        self.of: dict[Path, _Hold] = {}


_holds = _Holds()


class Workspace:
    def __init__(self, home: Path | str) -> None:
        self.home = Path(home).expanduser().resolve()
        if odd := re.search(r"\?|%[0-9A-Fa-f]{2}", str(self.home)):  # Dagster opens its history by URL
            raise Refused(f'A workspace\'s path cannot hold "{odd[0]}", as {self.home} does. Name another.')
        self._manifest = self.home / MANIFEST
        self._settings_bytes = settings_bytes(self.home)

    @cached_property
    def settings(self) -> Settings:
        return parse_toml(Settings, self._settings_bytes, self.home / SETTINGS)

    @property
    def exists(self) -> bool:
        return self._manifest.exists()

    def create(self) -> None:
        """Make the workspace if it is not there yet."""
        if not self.exists:
            with self.writing(refresh=False):
                pass

    def catch_up(self) -> None:
        """Bring the catalog up to date."""
        with self.writing():
            pass

    def require(self) -> None:
        """Refuse unless the workspace is there."""
        if not self.exists:
            self.manifest()
            raise Refused(
                f"There is no workspace at {self.home}.\nStart one with:  bidaudit add, update or demo"
            )

    def manifest(self) -> Manifest:
        """The writer's own manifest, or else a snapshot."""
        if self.home in _holds.of:
            return _holds.of[self.home].manifest
        if self.exists:
            return read_manifest(self._manifest)
        if any(self.home.glob("data/*/*=*/*.parquet")):
            raise Refused(
                f"{self._manifest} is gone, though its data is still there. Restore it from a backup."
            )
        return Manifest()

    def plans(self) -> list[Plan]:
        manifest = self.manifest()
        return [self.plan(domain, manifest) for domain in DOMAINS.values()]

    def plan(self, domain: Domain, manifest: Manifest | None = None) -> Plan:
        """Where a domain's partitions stand in the manifest as it was last saved."""
        kept = _holds.of[self.home].plans if self.home in _holds.of else {}
        if (key := (domain.name, self._settings_bytes)) not in kept:
            kept[key] = Plan(domain, manifest or self.manifest(), self.settings)
        return kept[key]

    def scratch(self) -> Path:
        """A fresh name for temporary files. Whatever is left there goes when a writer next starts."""
        return self.home / "scratch" / uuid.uuid4().hex[:16]

    def duck(self) -> Connection:
        return connect(self.settings.memory_limit, self.home)

    def read(self) -> Catalog:
        """The catalog, brought up to date first, unless a writer is at work or this user may only read."""
        self.require()
        if (catalog := Catalog.open(self.home)) is None or catalog.stamp != self._stamp():
            if catalog and not (os.access(self.home, os.W_OK) and not self.is_being_written):
                return replace(catalog, mask_cpfs=self.settings.mask_cpfs)
            self.catch_up()
            catalog = Catalog.open(self.home)
        if catalog is None:
            raise Refused(f"{self.home / CATALOG} cannot be opened. Delete it, and it will be rebuilt.")
        return catalog

    @contextmanager
    def writing(self, *, refresh: bool = True) -> Iterator[Manifest]:
        """Hold the writer's lock. Changes last once `save`d; on leaving, the catalog catches up with them."""
        if self.home in _holds.of:
            yield self.manifest()
            return
        self.home.mkdir(parents=True, exist_ok=True)
        if self.is_being_written:
            log.info("Waiting for another writer of %s to finish.", self.home)
        with self._lock():
            manifest = self.manifest()
            _holds.of[self.home] = _Hold(manifest, {file.path for file in manifest.files()})
            try:
                shutil.rmtree(self.home / "scratch", ignore_errors=True)
                if self._forget_damaged(manifest) or not self.exists:
                    self.save()
                yield manifest
                if refresh:
                    self.refresh()
            finally:
                del _holds.of[self.home]

    def save(self) -> None:
        hold = _holds.of[self.home]
        named = {file.path for file in hold.manifest.files()}
        files.retire(self.home, hold.named - named)
        write_manifest(hold.manifest, self._manifest)
        hold.named, hold.plans = named, {}

    def verify(self, wanted: Iterable[Fragment]) -> bool:
        """Check every byte of the files that a step is about to read. False if the manifest had to change."""
        hold = _holds.of[self.home]
        unseen = {file.path: file for file in wanted if file.path not in hold.verified}
        damaged = {
            path for path, file in unseen.items() if not files.is_intact(self.home, file, thorough=True)
        }
        hold.verified |= unseen.keys() - damaged
        if damaged:
            for file in hold.manifest.files():
                file.modified_ns = 0 if file.path in damaged else file.modified_ns
            self._forget_damaged(hold.manifest)
            self.save()
        return not damaged

    def refresh(self) -> None:
        """Swap in a catalog that matches the saved manifest, unless it does already."""
        stamp, catalog = self._stamp(), Catalog.open(self.home)
        if catalog and catalog.stamp == stamp:
            return
        from warehouse.swap import swap_catalog  # reads every YAML file, so only when needed

        about = self.settings.model_dump(include={"memory_limit", "mask_cpfs"})
        about |= {"home": str(self.home), "stamp": stamp}
        with self.duck() as con:
            swap_catalog(con, self.home / CATALOG, self.manifest(), self.plans(), about)
        files.sweep(self.home, _holds.of[self.home].named)

    @property
    def is_being_written(self) -> bool:
        try:
            with self._lock().acquire(timeout=0):
                return False
        except TimeoutError:
            return True

    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock  # slow to import, and readers need no lock

        return FileLock(self.home / "writer.lock")

    def _forget_damaged(self, manifest: Manifest) -> bool:
        """A damaged derived file is simply stale, and a raw one holds its partition back. True if any is news."""
        before = [(file.lost, file.modified_ns) for file in manifest.files()]
        for receipt in manifest.inputs.values():
            for file in receipt.files:
                file.lost = not files.is_intact(self.home, file)
        for records in manifest.records.values():
            for key, record in list(records.items()):
                if not all(files.is_intact(self.home, file) for file in record.files):
                    del records[key]
        return before != [(file.lost, file.modified_ns) for file in manifest.files()]

    def _stamp(self) -> str:
        return stamp_of(self.home, self._settings_bytes)
