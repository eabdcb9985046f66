"""Leads and each market's verdict, in sentences."""

from analytics.findings.metric import Metric
from analytics.findings.results import Results
from analytics.findings.traces import listed, percent
from analytics.findings.words import counted

VERDICT = Metric(
    "verdict",
    "1 for the market's verdict, which is the subject. The reason says what it rests on.",
    "yes or no",
)
LEADS = Metric("leads", "How many leads are strong, or only worth a look.", "leads", ("worth_a_look",))
LEAD_RANK = Metric(
    "lead_rank",
    "A lead's rank. The subject is its id and the reason is its sentence. The default variant is a strong lead.",
    "rank",
    ("worth_a_look",),
)
TRACE_LEADS = Metric("trace_leads", "How many leads show a trace, which is the subject.", "leads")
SEARCHED_SHARE = Metric(
    "searched_share",
    "Share of the tenders in which a strong trace could show, or of the firms that bid in enough of those.",
    "share",
    ("firms",),
)

HEADINGS = {
    "look_here": "Look here.",
    "weak_signs": "Weak signs only.",
    "nothing_found": "Nothing found, which clears nobody.",
    "could_not_check": "Could not check for a cartel.",
}
STRENGTHS = {"strong": "Strong", "worth_a_look": "Worth a look"}
GRADED = {"named": "leads:named_firms", "tight": "leads:tight_bids", "tenders": "leads:tender_score"}
LEADS_TOLD = 3


def verdict_reason(strong: int, weak: int, tenders: float, firms: float | None, obstacle: str | None) -> str:
    """What a verdict rests on, and what it cannot speak for."""
    said = []
    if strong or weak:
        counts = [f"{counted(strong, 'strong lead')}"] * bool(strong) + [
            f"{counted(weak, 'lead')} worth a look"
        ] * bool(weak)
        said.append(f"The search found {' and '.join(counts)}; a lead is no proof.")
    if tenders:
        of_firms = "; they name no firms" if firms is None else f" and {_share(firms)} of the firms"
        said.append(f"A strong trace could have shown in {_share(tenders)} of the tenders{of_firms}.")
    if obstacle:
        said.append(f"{'In the others' if tenders else 'No strong trace could show, since'} {obstacle}.")
    if not strong:
        said.append("No trace can see a uniform mark-up, or a market shared out by buyer or region.")
    return " ".join(said)


def difference(estimate: float, low: float, high: float) -> str:
    return (
        f"Against the reference price, the best bids there were {percent(abs(estimate))} "
        f"{'higher' if estimate > 0 else 'lower'} than in other tenders (95% interval {low:+.1%} to {high:+.1%}), "
        "which is a difference and not damages."
    )


def convictions(new_names: list[str], convicted: int) -> str:
    if not new_names:
        return "Each of these firms is already convicted."
    are = "is" if convicted == 1 else "are"
    return f"Of these firms, {convicted:,} {are} already convicted. Not convicted: {listed(new_names)}."


def sentences(results: Results) -> list[str]:
    if not (verdicts := results.all(VERDICT)):
        return [
            f"{HEADINGS['could_not_check']} The search for leads reads only tenders and tables of sealed bids."
        ]
    leads = sorted(results.all(LEAD_RANK), key=lambda lead: lead.value or 0)
    said = [f"{HEADINGS[verdicts[0].subject or 'could_not_check']} {verdicts[0].reason}"]
    for lead in leads[:LEADS_TOLD]:
        said.append(f"Lead {lead.value:.0f}, {STRENGTHS.get(lead.variant, 'strong').lower()}: {lead.reason}")
    if leads:
        said.append("`bidaudit leads` gives every lead with its evidence, and what to rule out first.")
    return said


def _share(share: float) -> str:
    """Never rounded up to all, or down to none."""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"
