"""Red flags: how often each fires, and whether it finds convicted firms."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from analytics.findings.chart import Chart
from analytics.findings.metric import Metric
from analytics.findings.results import Result, Results
from analytics.findings.verdicts import LEVEL, asked
from analytics.findings.words import counted


class Flag(NamedTuple):
    """What a flag points out, what the data must give for it to be checked, and how high its value can be."""

    sign: str
    needs: str
    highest: float = math.inf


_GAPS = "the prices of a winner and its runner-up"
_STATUSES = "the status of bids"

# The codes are those of the Open Contracting Partnership's "Red Flags in Public Procurement".
FLAGS = {
    "R003": Flag("a short period for bids", "the start and end of the period for bids"),
    "R018": Flag("a single bid", "the number of bids under a competitive procedure"),
    "R024": Flag("a runner-up unusually close to the winner", _GAPS),
    "R025": Flag("many bids and unusually few wins", "the bidders of tenders with one winner"),
    "R028": Flag("identical prices", "the prices of rival firms"),
    "R030": Flag("a late bid that won", "the deadline and the date of the winning bid"),
    "R035": Flag("all rivals disqualified", _STATUSES),
    "R036": Flag("the lowest bid disqualified", "the status and price of bids"),
    "R038": Flag("unusually many disqualified bids", _STATUSES, highest=1),
    "R048": Flag("unusually varied supplies", "the item codes of firms that won `r048_min_tenders` tenders"),
    "R058": Flag("a winner unusually far below the runner-up", _GAPS),
}
_SUBJECTS = {"tender": "tender-item", "firm": "firm", "buyer": "buyer"}

FLAG_RATE = Metric(
    "flag_rate",
    "Share of the subjects tested on which a red flag fires. The subject is the flag's code, and the variant "
    "says what was tested. The default variant appears only to say why a flag could not be checked.",
    "share",
    variants=tuple(_SUBJECTS),
)
RATES = Chart(
    "How often each red flag fires",
    (FLAG_RATE,),
    "Share of those tested",
    "Honest tenders raise red flags too. A flag that lacks its input is left out.",
    ".1%",
    label=lambda rate: f"{rate.subject} {_SUBJECTS[rate.variant]}s: {FLAGS[rate.subject or ''].sign}",
    most=2 * len(FLAGS),
)


def screen_name(code: str) -> str:
    """The name under which the screen audit grades a flag."""
    return f"flag:{code}"


def sentences(results: Results) -> list[str]:
    rates = sorted(results.all(FLAG_RATE), key=lambda rate: (rate.subject or "", rate.variant))
    raised = [rate for rate in rates if rate.value]
    fired = _codes(raised)
    quiet = _codes([rate for rate in rates if rate.status == "ok"], besides=fired)
    unreachable = _codes([rate for rate in rates if rate.status == "too_few"], besides=fired + quiet)
    unchecked = _codes(rates, besides=fired + quiet + unreachable)
    said = []
    if raised:
        listed = "; ".join(map(_how_often, raised))
        said.append(f"Red flags, which honest tenders raise too: {listed}. See audits.red_flags.")
    said += _verdicts(results, fired)
    silent = (
        (quiet, "never fired"),
        (unreachable, "cannot fire here until a fence is set"),
        (unchecked, "could not be checked, for lack of input"),
    )
    if parts := [f"{', '.join(codes)} {why}" for codes, why in silent if codes]:
        said.append(f"Of the red flags, {'; '.join(parts)}.")
    return said


def _verdicts(results: Results, codes: list[str]) -> list[str]:
    """Many flags are asked several questions each, so one is named only if it passes Bonferroni's bound."""
    rows = [(code, *answer) for code in codes for answer in asked(results, screen_name(code)).items()]
    answered = [(code, question, row.p_value) for code, question, row in rows if row.p_value is not None]
    said, found = [], set()
    for code, question, p_value in answered:
        if p_value * len(answered) <= LEVEL:
            found.add(code)
            figures = question.figures
            within, chance, auc, busiest = (
                results.value(metric, subject=screen_name(code))
                for metric in (figures.within_auc, figures.chance_auc, figures.auc, figures.volume_auc)
            )
            scored = f": among {question.others} {question.alike} it scores AUC {within:.2f}, and chance {chance:.2f}"
            if auc and busiest:
                scored += f". Over all it scores {auc:.2f}, where the busiest firms score {busiest:.2f}"
            said.append(f"Red flag {code} finds {question.sought} beyond {question.beyond}{scored}.")
    graded = dict.fromkeys(code for code, _, _ in answered)
    if others := [code for code in graded if code not in found]:
        said.append(
            f"Allowing for {counted(len(answered), 'test')}, the screen audit finds no signal beyond volume and "
            f"opportunity in {', '.join(others)}. That clears nobody. See audits.screens."
        )
    if thin := dict.fromkeys(code for code, _, _ in rows if code not in graded):
        said.append(f"There is too little data for the screen audit to judge {', '.join(thin)}.")
    return said


def _codes(rates: list[Result], besides: Sequence[str] = ()) -> list[str]:
    return [code for code in FLAGS if code not in besides and any(rate.subject == code for rate in rates)]


def _how_often(rate: Result) -> str:
    tested, share = rate.n or 0, rate.value or 0
    subjects = counted(tested, _SUBJECTS[rate.variant])
    return f"{FLAGS[rate.subject or ''].sign} ({rate.subject}) in {share * tested:,.0f} of {subjects}"
