"""Giving a reader the catalog, also where it is out of date and cannot be rewritten."""

import os
from dataclasses import replace

from warehouse.cache import temporary_folder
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
        return _private_catalog(workspace)
    if workspace.is_being_written:
        if catalog and catalog.code == code_stamp():
            return replace(catalog, mask_cpfs=workspace.settings.mask_cpfs)
        return _private_catalog(workspace)
    workspace.catch_up()
    if catalog := Catalog.open(workspace.home):
        return catalog
    raise Refused(f"{workspace.home / CATALOG} cannot be opened. Delete it, and it will be rebuilt.")


def _private_catalog(workspace: Workspace) -> Catalog:
    """One that lasts as long as this process."""
    from warehouse.swap import swap_catalog

    path = temporary_folder() / CATALOG
    con = connect(workspace.settings.memory_limit, path.parent)
    swap_catalog(con, path, workspace.home, workspace.plans())
    return Catalog.attached(con, path)
