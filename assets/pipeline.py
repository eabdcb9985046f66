"""The resource through which every asset reaches the workspace."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager

import dagster as dg

from warehouse.advance import Work, advance, publish
from warehouse.plan import Plan
from warehouse.steps import Domain, Step
from warehouse.workspace import Workspace


class Pipeline:
    """One run's hold on the workspace. The lock is taken once, by the first step that writes."""

    def __init__(self, workspace: Workspace, held: ExitStack) -> None:
        self.workspace = workspace
        self._held = held
        self._is_writing = False

    def advance(self, domain: Domain, step: Step, partitions: Collection[str], work: Work) -> Plan:
        self._start_writing()
        advance(self.workspace, domain, step, partitions, work)
        return self.workspace.plan(domain)

    def publish(self, domain: Domain, partitions: Collection[str]) -> Plan:
        self._start_writing()
        publish(self.workspace, domain, partitions)
        return self.workspace.plan(domain)

    def _start_writing(self) -> None:
        if not self._is_writing:
            self._is_writing = True
            self._held.enter_context(self.workspace.writing())


@dg.resource(config_schema={"home": dg.StringSource})
@contextmanager
def pipeline(context: dg.InitResourceContext) -> Iterator[Pipeline]:
    """The workspace at `home`, for the length of one run."""
    with ExitStack() as held:
        yield Pipeline(Workspace(context.resource_config["home"]), held)
