"""A workspace folder: any number of readers, and one writer at a time."""

import logging
import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from threading import local

from warehouse.catalog import CATALOG, MANIFEST, RECEIPTS, SETTINGS, Catalog, settings_bytes, stamp_of
from warehouse.domains import DOMAINS
from warehouse.duck import Connection, connect
from warehouse.errors import Refused
from warehouse.files import is_intact
from warehouse.lock import file_lock, is_locked
from warehouse.manifest import Fragment, Manifest, read_manifest, write_durably
from warehouse.plan import Plan
from warehouse.receipts import tidy_receipts
from warehouse.recovery import follow_receipts, forget_damaged
from warehouse.settings import Settings, parse_toml
from warehouse.steps import Domain
from warehouse.sweep import start_grace, sweep

log = logging.getLogger("bidaudit")


@dataclass
class _Writer:
    """What a writer knows while it has the lock."""

    manifest: Manifest
    named: set[str]  # the files that the manifest named when it was last saved
    verified: set[str] = field(default_factory=set)
    plans: dict[tuple[str, bytes], Plan] = field(default_factory=dict)  # valid until the next save


class _Writers(local):
    """This thread's writers, by workspace. A process cannot take its own file lock twice."""

    def __init__(self) -> None:
        self.of: dict[Path, _Writer] = {}


_writers = _Writers()


class Workspace:
    def __init__(self, home: Path | str) -> None:
        self.home = Path(home).expanduser().resolve()
        if odd := re.search(r"\?|%[0-9A-Fa-f]{2}", str(self.home)):  # Dagster opens its history by URL.
            raise Refused(f'A workspace\'s path cannot hold "{odd[0]}", as {self.home} does. Name another.')
        self._settings_bytes = settings_bytes(self.home)

    @cached_property
    def settings(self) -> Settings:
        return parse_toml(Settings, self._settings_bytes, self.home / SETTINGS)

    @property
    def exists(self) -> bool:
        return (self.home / MANIFEST).exists() or (self.home / RECEIPTS).exists()

    @property
    def is_being_written(self) -> bool:
        return is_locked(self.home / "writer.lock")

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
        if self.home in _writers.of:
            return _writers.of[self.home].manifest
        manifest = self._stored_manifest() or Manifest()
        follow_receipts(self.home, manifest)
        return manifest

    def plans(self) -> list[Plan]:
        manifest = self.manifest()
        return [self.plan(domain, manifest) for domain in DOMAINS.values()]

    def plan(self, domain: Domain, manifest: Manifest | None = None) -> Plan:
        """Where a domain's partitions stand in the manifest as it was last saved."""
        kept = _writers.of[self.home].plans if self.home in _writers.of else {}
        if (key := (domain.name, self._settings_bytes)) not in kept:
            kept[key] = Plan(domain, manifest or self.manifest(), self.settings)
        return kept[key]

    def scratch(self) -> Path:
        """A fresh name for temporary files. Whatever is left there goes when a writer next starts."""
        return self.home / "scratch" / uuid.uuid4().hex[:16]

    def duck(self) -> Connection:
        return connect(self.settings.memory_limit, self.home)

    @contextmanager
    def writing(self, *, refresh: bool = True) -> Iterator[Manifest]:
        """Hold the writer's lock. Changes last once `save`d; on leaving, the catalog catches up with them."""
        if self.home in _writers.of:
            yield self.manifest()
            return
        self.home.mkdir(parents=True, exist_ok=True)
        if not os.access(self.home, os.W_OK):
            raise Refused(f"{self.home} is read-only. To change it, work on a copy that you may write to.")
        if self.is_being_written:
            log.info("Waiting for another writer of %s to finish.", self.home)
        with file_lock(self.home / "writer.lock"):
            stored = self._stored_manifest()
            manifest = stored or Manifest()
            _writers.of[self.home] = _Writer(manifest, {file.path for file in manifest.files()})
            try:
                shutil.rmtree(self.home / "scratch", ignore_errors=True)
                is_news = [follow_receipts(self.home, manifest), forget_damaged(self.home, manifest)]
                tidy_receipts(self.home, manifest)
                if any(is_news) or not stored:
                    self.save()
                yield manifest
                if refresh:
                    self.refresh()
            finally:
                del _writers.of[self.home]

    def save(self) -> None:
        writer = _writers.of[self.home]
        named = {file.path for file in writer.manifest.files()}
        start_grace(self.home, writer.named - named)
        write_durably(writer.manifest, self.home / MANIFEST)
        writer.named, writer.plans = named, {}

    def verify(self, wanted: Iterable[Fragment]) -> bool:
        """Check every byte of the files that a step is about to read. False if the manifest had to change."""
        writer = _writers.of[self.home]
        unseen = {file.path: file for file in wanted if file.path not in writer.verified}
        damaged = {path for path, file in unseen.items() if not is_intact(self.home, file, thorough=True)}
        writer.verified |= unseen.keys() - damaged
        if damaged:
            for file in writer.manifest.files():
                file.modified_ns = 0 if file.path in damaged else file.modified_ns
            forget_damaged(self.home, writer.manifest)
            self.save()
        return not damaged

    def refresh(self) -> None:
        """Swap in a catalog that matches the saved manifest, unless it does already."""
        stamp, catalog = stamp_of(self.home, self._settings_bytes), Catalog.open(self.home)
        if catalog and catalog.stamp == stamp:
            return
        from warehouse.swap import swap_catalog  # It reads every YAML file, so only when it is needed.

        with self.duck() as con:
            swap_catalog(con, self.home / CATALOG, self.home, self.plans(), stamp)
        sweep(self.home, _writers.of[self.home].named)

    def _stored_manifest(self) -> Manifest | None:
        manifest = read_manifest(self.home / MANIFEST)
        if not (manifest or (self.home / RECEIPTS).exists()) and any(self.home.glob("data/*/*=*/*.parquet")):
            raise Refused(
                f"{self.home / MANIFEST} is damaged or gone, and {RECEIPTS} is not there to rebuild it from.\n"
                "Restore either from a backup; the data beside them is untouched."
            )
        return manifest
