"""Findings under one variant of a design, which may be out of reach while the others run."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from analytics.arrays import Bools, Floats, Ints
from analytics.audits.audit import CannotRun, Finding, MissingInput
from analytics.audits.procurement.inputs import Screen, auc_finding, require_classes
from analytics.findings.metric import Metric
from analytics.findings.robustness_metrics import AVERAGE_PRECISIONS
from analytics.findings.screens import BUILT_IN
from analytics.ranking.metrics import average_precision


def variant(name: str, metric: Metric, findings: Iterable[Finding]) -> list[Finding]:
    """The findings of a generator under this variant, or the reason for their absence under `metric`."""
    try:
        return [replace(finding, variant=name) for finding in findings]
    except CannotRun as refusal:
        return [refusal.finding(metric, variant=name)]


def ranked(
    auc: Metric,
    score: Floats | Ints,
    label: Bools,
    name: str = "default",
    among: str = "candidates",
    kind: str = "cobidders",
) -> list[Finding]:
    """The AUC with DeLong's interval, and the average precision that goes with it, as the variant `name`."""

    def findings() -> Iterator[Finding]:
        require_classes(label, among, kind)
        yield auc_finding(auc, score, label)
        yield Finding(AVERAGE_PRECISIONS[auc], average_precision(score, label), n=len(label))

    return variant(name, auc, findings())


def require_built_in(screen: Screen, rebuilt: str) -> None:
    """Refuse a user's score where an audit must recompute it, rather than let the left-out data leak in."""
    if screen.name != BUILT_IN:
        raise MissingInput(
            f"a score from `add scores` is one number per firm, and cannot be rebuilt {rebuilt}"
        )
