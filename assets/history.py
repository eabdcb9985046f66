"""Reading and correcting what Dagster's event log says of asset partitions.

Dagster shows a partition green once it has been materialised, and red if a run that planned it has failed
since. Its open-source storage has no call that takes either back for one partition, so this module deletes
those events from the index by which assets are looked up. Each run's own log keeps them.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

import dagster as dg
import sqlalchemy as sa
from dagster._core.storage.event_log.schema import AssetEventTagsTable, AssetKeyTable, SqlEventLogStorageTable

DATA_VERSION = "dagster/data_version"
MADE, PLANNED = "ASSET_MATERIALIZATION", "ASSET_MATERIALIZATION_PLANNED"
Cell = tuple[dg.AssetKey, str]  # an asset and a partition, which is "" for an asset that has none

_EVENTS, _TAGS = SqlEventLogStorageTable.c, AssetEventTagsTable.c
_PARTITION = sa.func.coalesce(_EVENTS.partition, "")


class Recorded(NamedTuple):
    """The data version last materialised, and the run that has planned the partition since."""

    version: str | None = None
    planned_by: dg.DagsterRun | None = None


class History:
    def __init__(self, instance: dg.DagsterInstance) -> None:
        self._instance = instance
        self._storage: Any = instance.event_log_storage

    def read(self, keys: Collection[dg.AssetKey]) -> dict[Cell, Recorded]:
        named = {key.to_string(): key for key in keys}
        latest = (
            sa.select(sa.func.max(_EVENTS.id))
            .where(_EVENTS.asset_key.in_(named), _EVENTS.dagster_event_type.in_((MADE, PLANNED)))
            .group_by(_EVENTS.asset_key, _EVENTS.partition, _EVENTS.dagster_event_type)
        )
        query = (
            sa.select(_EVENTS.asset_key, _PARTITION, _EVENTS.dagster_event_type, _EVENTS.run_id, _TAGS.value)
            .outerjoin(AssetEventTagsTable, (_TAGS.event_id == _EVENTS.id) & (_TAGS.key == DATA_VERSION))
            .where(_EVENTS.id.in_(latest))
            .order_by(_EVENTS.id)
        )
        found: dict[Cell, Recorded] = {}
        planners: dict[Cell, str] = {}
        with self._storage.index_connection() as con:
            for name, partition, kind, run_id, version in con.execute(query).fetchall():
                cell = named[name], partition
                if kind == MADE:
                    found[cell] = Recorded(version or "")
                    planners.pop(cell, None)
                else:
                    planners[cell] = run_id
        runs = {run_id: self._instance.get_run_by_id(run_id) for run_id in set(planners.values())}
        return found | {
            cell: found.get(cell, Recorded())._replace(planned_by=runs[run_id])
            for cell, run_id in planners.items()
        }

    def forget(self, kind: str, cells: Collection[Cell]) -> None:
        """Delete these partitions' events of one kind, `MADE` or `PLANNED`."""
        partitions = defaultdict(list)
        for key, partition in cells:
            partitions[key].append(partition)
        with self._storage.index_connection() as con:
            for key, listed in partitions.items():
                these = (
                    _EVENTS.asset_key == key.to_string(),
                    _EVENTS.dagster_event_type == kind,
                    _PARTITION.in_(listed),
                )
                con.execute(
                    AssetEventTagsTable.delete().where(
                        _TAGS.event_id.in_(sa.select(_EVENTS.id).where(*these))
                    )
                )
                con.execute(SqlEventLogStorageTable.delete().where(*these))
        for key in partitions if kind == MADE else ():
            remaining = self._instance.fetch_materializations(key, limit=1).records
            self._update([key], last_materialization=dg.serialize_value(remaining[0]) if remaining else None)

    def recount(self, keys: Collection[dg.AssetKey]) -> None:
        """Make Dagster work out these assets' colours anew. Its cache of them only ever adds events."""
        self._update(keys, cached_status_data=None)

    def _update(self, keys: Collection[dg.AssetKey], **values: object) -> None:
        these = AssetKeyTable.c.asset_key.in_([key.to_string() for key in keys])
        with self._storage.index_connection() as con:
            con.execute(AssetKeyTable.update().where(these).values(**values))
