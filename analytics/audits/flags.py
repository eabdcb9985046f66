"""How often each red flag fires in a market, and what the screen audit makes of it."""

from collections.abc import Iterator

import polars as pl
from numpy.random import Generator

from analytics.audits.audit import Audit, Finding, Frames, MissingInput, Params, TooFew
from analytics.audits.procurement.verdicts import grade
from analytics.findings.flags import FLAG_RATE, FLAGS, screen_name


def _run(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    has_labels = not frames["anchors"].is_empty() or frames["items"]["collusive"].any()
    for code, flag in FLAGS.items():
        rates = frames["flag_rates"].filter(flag=code)
        if rates.is_empty():
            yield MissingInput(f"the data does not give {flag.needs}").finding(FLAG_RATE, subject=code)
        for kind, tested, raised, fence in rates.select("subject_kind", "tested", "raised", "fence").rows():
            setting = f"{code.lower()}_fence"
            if fence is not None and params[setting] is None and not 0 < fence <= flag.highest:
                reason = f"the quartiles put its fence at {fence:.2g}, where it cannot fire; set `{setting}`"
                yield TooFew(reason).finding(FLAG_RATE, variant=kind, subject=code)
            else:
                yield Finding(FLAG_RATE, raised / tested, variant=kind, subject=code, n=tested)
        if has_labels:
            yield from _verdicts(frames, code)


def _verdicts(frames: Frames, code: str) -> Iterator[Finding]:
    """A flag as a screen of the firms and of the tenders that raised it. A firm scores by how often it did."""
    raised = frames["flags"].filter(flag=code)
    for key, subjects in (("firm_id", "firms"), ("item_id", "items")):
        if raised[key].count():
            scores = raised.select(key, score=pl.col("tenders").fill_null(1))
            yield from grade(
                frames, screen_name(code), frames[subjects].select(key).join(scores, key, "left").fill_null(0)
            )


AUDITS = (Audit("red_flags", FLAG_RATE, {}, _run),)
