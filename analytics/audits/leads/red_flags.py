"""The red flags in a lead's tenders. They are shown as evidence, and never make a lead strong."""

from collections.abc import Iterator

import polars as pl
from scipy.special import bdtrc

from analytics.arrays import Ints
from analytics.audits.leads.inputs import Subject
from analytics.findings.leads import red_flag
from analytics.leads.evidence import ALPHA


def red_flags(subject: Subject, contests: Ints, firms: pl.DataFrame) -> Iterator[dict[str, object]]:
    """Each flag that these tender-items, or these firms, raise clearly more often than the market's do."""
    if subject.flags is None:
        return
    for kind, key, own in (("tender", "item_id", subject.items[contests]), ("firm", "firm_id", firms)):
        raised = subject.flags.filter(subject_kind=kind).join(own, on=key, how="semi")
        counts = raised.group_by("flag").agg(pl.len(), pl.first("rate")).sort("flag")
        for flag, count, rate in counts.rows():
            if bdtrc(count - 1, own.height, rate) > ALPHA:
                continue
            yield {
                "trace": flag,
                "is_strong": False,
                "sentence": red_flag(flag, kind, count, own.height, rate),
            }
