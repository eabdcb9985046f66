"""Each step's code version: a digest of what it runs, and of nothing else."""

from functools import cache

from warehouse import python_source
from warehouse.cache import cached
from warehouse.code import ROOT, code_stamp
from warehouse.digest import digest
from warehouse.domains import DOMAINS
from warehouse.steps import RUNNERS, Step

_DECIDE_RESULTS = ("analytics", "assets.work", "expectations", "warehouse.tables")


def step_version(step: Step) -> str:
    return _versions().get(step.name, "")


@cache
def _versions() -> dict[str, str]:
    steps = [step for domain in DOMAINS.values() for step in domain.steps]
    return cached(f"versions-{code_stamp()}", lambda: {step.name: _version(step) for step in steps})


def python_names(step: Step) -> list[python_source.Name]:
    return [name.partition(":")[::2] for name in (RUNNERS[step.kind], step.runs) if name]


def _version(step: Step) -> str:
    from warehouse import dbt_source, declared  # These read every YAML file, so only when the code is new.

    return digest(
        *python_source.source_of(python_names(step), ROOT, _DECIDE_RESULTS),
        *(dbt_source.source_of(step) if step.kind == "build" else ()),
        *(declared.tables()[table].shape for table in step.writes),
    )
