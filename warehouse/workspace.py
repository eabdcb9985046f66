"""A workspace folder: any number of readers, and one writer at a time."""

import hashlib
import logging
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from threading import local
from typing import TYPE_CHECKING

import duckdb

from warehouse import files
from warehouse.code import code_version
from warehouse.domains import DOMAINS
from warehouse.duck import Connection, connect, literal
from warehouse.errors import Refused
from warehouse.manifest import FORMAT, Fragment, Manifest, read_manifest, write_manifest
from warehouse.plan import Plan
from warehouse.settings import Settings, load_settings

if TYPE_CHECKING:
    from filelock import BaseFileLock

log = logging.getLogger("bidaudit")


@dataclass
class _Hold:
    """What a writer knows while it has the lock."""

    manifest: Manifest
    named: set[str]  # the files that the manifest named when it was last saved
    verified: set[str] = field(default_factory=set)


class _Holds(local):
    """This thread's holds, by workspace. A process cannot take its own file lock twice."""

    def __init__(self) -> None:
        self.of: dict[Path, _Hold] = {}


_holds = _Holds()


class Workspace:
    def __init__(self, home: Path | str) -> None:
        self.home = Path(home).expanduser().resolve()
        self.catalog = self.home / "warehouse.duckdb"
        self._manifest = self.home / "manifest.json"

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.home / "bidaudit.toml")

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
        return [Plan(domain, manifest, self.settings) for domain in DOMAINS.values()]

    def scratch(self) -> Path:
        """A fresh name for temporary files. Whatever is left there goes when a writer next starts."""
        return self.home / "scratch" / uuid.uuid4().hex[:16]

    def duck(self) -> Connection:
        return connect(self.settings.memory_limit, self.home / f".spill-{uuid.uuid4().hex[:16]}")

    def read(self) -> Connection:
        """A read-only connection to the current catalog, rebuilt first if the workspace has moved."""
        self.require()
        if self._about("home, format") != (str(self.home), FORMAT):
            self.catch_up()
        return self._attach()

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
        hold.named = named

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
        derives_from = (str(self.home), self.settings.model_dump_json(), code_version(*_CATALOG_CODE))
        stamp = hashlib.sha256(self._manifest.read_bytes() + "".join(derives_from).encode()).hexdigest()[:16]
        if self._about("stamp") == (stamp,):
            return
        from warehouse.catalog import swap_catalog  # reads every YAML file, so only when needed

        manifest = self.manifest()
        with self.duck() as con:
            swap_catalog(con, self.catalog, manifest, self.plans(), stamp)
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

    def _attach(self) -> Connection:
        """Attached from memory, because a process that opened the old file would keep seeing it."""
        con = self.duck()
        con.execute(f"attach {literal(self.catalog)} as warehouse (read_only); use warehouse")
        return con

    def _about(self, columns: str) -> tuple[object, ...] | None:
        try:
            with self._attach() as con:
                return con.execute(f"select {columns} from quality.workspace").fetchone()
        except duckdb.Error:
            return None


_CATALOG_CODE = ("warehouse/**/*", "dbt_project/models/marts/*/*.yml")
