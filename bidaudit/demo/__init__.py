"""Small simulated markets with planted conduct, written as source-format files."""

from importlib import import_module

from bidaudit.api import Warehouse
from warehouse.errors import Refused
from warehouse.inputs import mark_simulated
from warehouse.workspace import Workspace

MARKETS = ("mev", "procurement", "llm")
SEED = 2027


def add_demo(into: Warehouse) -> None:
    """Write the markets' files into the workspace's `simulated` folder, and add them as a user would."""
    from numpy.random import default_rng

    workspace = Workspace(into.home)
    with workspace.writing() as manifest:
        if not all(receipt.is_simulated for receipt in manifest.inputs.values()):
            raise Refused(
                f"{into.home} holds real data, and the demo's is simulated.\nName another with:  --home DIR"
            )
        for name in MARKETS:
            folder = into.home / "simulated" / name
            folder.mkdir(parents=True, exist_ok=True)
            for file in import_module(f"bidaudit.demo.{name}").write(folder, default_rng(SEED)):
                added = into.add(file.kind, file.path, market=file.market, roles=file.roles)
                mark_simulated(workspace, added.input_id)
