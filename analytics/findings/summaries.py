"""Each kind of market in a few plain words: whether to worry, and why. No term in them needs explaining."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analytics.findings import dependence_metrics, leads, llm, screen_metrics
from analytics.findings.concentration import SHARES, largest_first, names_in
from analytics.findings.llm_metrics import GAP
from analytics.findings.results import Results
from analytics.findings.screens import screen_names
from analytics.findings.traces import listed
from analytics.findings.verdicts import asked
from analytics.findings.words import counted

CONCENTRATED = 0.18
"""A market is said to be dominated above this HHI, which five or six equal rivals would give."""


class Summary(NamedTuple):
    """`tone` is the verdict whose colour the heading takes. `details` follow where there is room.

    Where room is short and the first lead is shown beside it, `brief` takes the place of the reason.
    """

    tone: str
    heading: str
    reason: str
    details: Sequence[str] = ()
    brief: str = ""


def of_sealed_bids(results: Results) -> Summary:
    """The verdict of the search for leads."""
    row = next(iter(results.all(leads.VERDICT)), None)
    verdict = (row and row.subject) or "could_not_check"
    reason = (row and row.reason) or "The search for leads has not run."
    known = ""
    if convicted := results.value(screen_metrics.ANCHORS):
        known = f" The market has {counted(convicted, 'firm that is', 'firms that are')} already convicted."
    heading = leads.HEADINGS[verdict]
    return Summary(
        verdict, heading, reason + known, list(_screens(results)), _leads_in_brief(results) + known
    )


def of_open_auctions(results: Results) -> Summary:
    """Who wins, and whether rivals bid alike."""
    of, what = ("delivered", "blocks that relays delivered")
    if results.value(SHARES[of].hhi) is None:
        of, what = "leadership", "best bids"
    is_concentrated = (results.value(SHARES[of].hhi) or 0) > CONCENTRATED
    pairs = results.get(dependence_metrics.STANDOUTS)
    is_tested = bool(pairs and pairs.n and pairs.value is not None)
    if pairs and pairs.value:
        closest = [
            f", most of all {names_in(row)}" for row in results.all(dependence_metrics.BLOC_CORRELATION)
        ]
        alike = (
            f"In {pairs.value:,.0f} of {counted(pairs.n or 0, 'pair')} of rivals the bids are unusually alike"
            f"{''.join(closest[:1])}. Shared software or information would explain that too."
        )
    elif is_tested:
        alike = "No pair of the rivals that were tested stands out for bidding alike."
    else:
        alike = "These days have too few bids to test whether rivals bid alike."
    signs = {"A few builders dominate.": is_concentrated, "Some rivals bid alike.": pairs and pairs.value}
    heading = " ".join(sign for sign, is_seen in signs.items() if is_seen)
    reason = [*_largest(results, of, what), alike, "Open auctions cannot be checked for a cartel."]
    tone = "weak_signs" if heading else "could_not_check"
    return Summary(tone, heading or leads.HEADINGS[tone], " ".join(reason))


def of_agents(results: Results) -> Summary:
    """Whether deployments of one model bid alike, and as far as the data tells, why."""
    gap, tone = results.get(GAP), "weak_signs"
    if llm.bid_one_price(results):
        heading, reason = "Deployments bid one price.", "Several gave the same bid, whatever the order."
    elif llm.share_noise(results):
        heading = "Deployments of one model bid alike."
        reason = "Their bids change together in a way that neither the order nor a fixed habit explains."
    elif llm.bid_more_alike(results):
        heading = "Deployments of one model bid alike."
        reason = "Their bids are closer than those of different models, and the data cannot tell why."
    elif llm.share_policy(results):
        heading = "Deployments of one model share a habit."
        reason = "They answer the same order in the same way, as one model would."
    elif gap and gap.ci_low is not None:
        tone, heading = "nothing_found", leads.HEADINGS["nothing_found"]
        reason = "Deployments of one model are not shown to bid more alike than different models do."
    else:
        tone, heading = "could_not_check", "Could not tell."
        reason = "The data is too thin to say whether deployments of one model bid more alike than others."
    return Summary(
        tone, heading, f"{reason} An experiment is not checked for a cartel: likeness needs no agreement."
    )


def _leads_in_brief(results: Results) -> str:
    found = results.all(leads.LEAD_RANK)
    if strong := sum(lead.variant == "default" for lead in found):
        weak = f" and {len(found) - strong:,} worth a look" * (len(found) > strong)
        return f"The bids give {counted(strong, 'strong lead')}{weak}."
    searched = results.value(leads.SEARCHED_SHARE) or 0
    blind = f" No strong lead could have shown in {'most of these tenders' if searched else 'this data'}."
    return (
        f"The bids give {counted(len(found), 'lead')}, of a kind that honest firms can cause too. "
        f"That clears nobody.{blind * (searched < 0.5)}"
    )


def _largest(results: Results, of: str, what: str) -> Iterator[str]:
    shares = largest_first(results, SHARES[of].share)
    if len(shares) == 1:
        yield f"All {what} are those of {names_in(shares[0])}."
    elif (top := shares[: 3 if len(shares) > 3 else 1]) and (
        everyone := results.get(SHARES[of].effective_operators)
    ):
        largest = f"largest {len(top)}" if len(top) > 1 else "largest"
        yield (
            f"Of {counted(everyone.n or 0, 'builder')}, the {largest} ({listed(list(map(names_in, top)))}) "
            f"had {sum(row.value or 0 for row in top):.0%} of the {what}."
        )


def _screens(results: Results) -> Iterator[str]:
    for screen in screen_names(results):
        answers = asked(results, screen)
        found, unfound = (
            [question.sought for question, row in answers.items() if row.value == value] for value in (1, 0)
        )
        if found:
            but = f" It is not shown to find {' or '.join(unfound)}." * bool(unfound)
            yield f'The screen "{screen}" finds {listed(found)}, beyond what bidding often explains.{but}'
        elif unfound:
            yield (
                f'The screen "{screen}" is not shown to find more than bidding often explains. '
                "That judges the screen, and clears no firm."
            )
