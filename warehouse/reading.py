"""Giving a reader the catalog, also where it is out of date and cannot be rewritten."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from warehouse.catalog import CATALOG, Catalog
from warehouse.code import code_stamp
from warehouse.duck import connect
from warehouse.errors import Refused
from warehouse.workspace import Workspace


def read_catalog(workspace: Workspace) -> Catalog:
    """Brings it up to date first if this user can. A reader never waits for a writer."""
    workspace.require()
    catalog = Catalog.open(workspace.home)
    if catalog and catalog.is_current:
        return catalog
    if not os.access(workspace.home, os.W_OK):
        return _in_memory(workspace)
    if workspace.is_being_written:
        if catalog and catalog.code == code_stamp():
            return replace(catalog, mask_cpfs=workspace.settings.mask_cpfs)
        return _in_memory(workspace)
    workspace.catch_up()
    if catalog := Catalog.open(workspace.home):
        return catalog
    raise Refused(f"{workspace.home / CATALOG} cannot be opened. Delete it, and it will be rebuilt.")


def _in_memory(workspace: Workspace) -> Catalog:
    from warehouse.swap import fill_catalog

    con = connect(workspace.settings.memory_limit, Path(tempfile.gettempdir()))
    con.execute("attach ':memory:' as warehouse; use warehouse")
    fill_catalog(con, workspace.home, workspace.plans())
    return Catalog.of(con)
