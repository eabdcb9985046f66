"""The verdicts on the built-in screen and on each of the user's (with section 14.3)."""

from collections.abc import Iterator

from numpy.random import Generator

from analytics.audits.audit import Audit, Finding, Frames, Params, Rows
from analytics.audits.procurement.inputs import market_of
from analytics.audits.procurement.verdicts import graded
from analytics.findings.screen_metrics import CONCLUSION, RAW_AUC
from analytics.findings.screens import VERDICT_AUDIT


def _verdicts(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding | Rows]:
    for table in ("item_scores", "scores"):
        for (name,), scores in frames[table].sort("screen").group_by("screen", maintain_order=True):
            # The raw ranking's own audit reports the raw AUC, with a bootstrap interval.
            items = graded(frames, str(name), scores)
            yield from (item for item in items if not (isinstance(item, Finding) and item.metric == RAW_AUC))
    market_of(frames)  # A market without firm ids has no screen of firms, and this says so.


VERDICTS = (Audit(VERDICT_AUDIT, CONCLUSION, {}, _verdicts),)
