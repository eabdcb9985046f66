"""Each trace of collusion in words: what was seen, and the innocent explanations to rule out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from analytics.findings.words import counted

Facts = Mapping[str, Any]
MAX_NAMES = 6


class Trace(NamedTuple):
    """`say` takes the subject (some firms, or "the market") and the facts that the trace measured."""

    say: Callable[[str, Facts], str]
    innocent: tuple[str, ...]


def listed(names: Sequence[str]) -> str:
    """As in "Alder, Birch and Cedar", or "Alder, Birch and 12 others"."""
    if len(names) > MAX_NAMES:
        names = [*names[: MAX_NAMES - 1], f"{len(names) - MAX_NAMES + 1:,} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def percent(share: float) -> str:
    """A percentage with two significant figures."""
    return f"{float(f'{100 * share:.2g}'):,g}%"


def _near_ties(facts: Facts) -> str:
    seen = f"only {facts['near_ties']:,}" if facts["near_ties"] else "none"
    return (
        f"came within {percent(facts['width'])} of each other in {seen} of them. Among rivals, the slightly wider "
        f"margins would go with about {facts['expected']:,.0f} such near ties."
    )


def _cover_bids(who: str, facts: Facts) -> str:
    return f"{who} met in {counted(facts['duels'], 'tender')}, and their two best bids {_near_ties(facts)}"


def _isolated_winners(where: str, facts: Facts) -> str:
    return f"In {counted(facts['duels'], 'tender')} of {where}, the two best bids {_near_ties(facts)}"


def _close_contests(who: str, facts: Facts) -> str:
    favoured = {
        "incumbent": "the last winner of that business",
        "turn": "the one that had waited longer for a win",
    }
    return (
        f"In the closest contests of {who}, decided by less than {percent(facts['width'])}, the better bid came "
        f"from {favoured[facts['rule']]} {facts['favoured']:,} times in {facts['close']:,}. Among rivals, a "
        "contest that close is nearly a coin toss."
    )


def _identical_bids(who: str, facts: Facts) -> str:
    tenders = counted(facts["tenders"], "tender")
    if facts["ratio"] is None:
        return f"Two or more of {who} bid exactly the same price in {tenders}, and it was no round or recurring price."
    return (
        f"In {tenders}, one of {who} bid a recurring multiple of another's price, most often "
        f"{facts['ratio']:.4g} times it."
    )


def _break(where: str, facts: Facts) -> str:
    shifts = [
        f"{what} went from {percent(before)} to {percent(after)}{unit}"
        for what, (before, after), unit in (
            ("the usual spread of bids", facts["spread"], ""),
            ("the usual best bid", facts["price"], " of the reference price"),
        )
        if before is not None and after is not None
    ]
    side = "before" if facts["is_before"] else "after"
    return (
        f"Bidding in {where} changed in a step after {facts['last_day']}: {', and '.join(shifts)}. "
        f"The tenders {side} it look the less competitive."
    )


def _tight_bids(who: str, facts: Facts) -> str:
    inside, outside = percent(facts["inside"]), percent(facts["outside"])
    seen = f"bids usually spread by {inside}"
    if facts["measure"] == "price":
        seen = f"the best bid was usually {inside} of the reference price"
    return (
        f"In the {counted(facts['tenders'], 'tender')} where {who} met, {seen}, against {outside} elsewhere."
    )


def _closed_circle(who: str, facts: Facts) -> str:
    return (
        f"{who} keep meeting each other and few others: in {counted(facts['tenders'], 'tender')}, "
        f"{facts['alone']:.0%} of them with no outsider."
    )


def _split_market(who: str, facts: Facts) -> str:
    return (
        f"{who} bid at the same time against the same rivals, yet {counted(facts['pairs'], 'pair')} of them met "
        f"{counted(facts['met'], 'time')} where chance would give about {facts['expected']:,.0f}."
    )


def _bid_alike(who: str, facts: Facts) -> str:
    return f"The bids of {who} move together, with correlations of up to {facts['correlation']:.2f}."


_ONE_OWNER = "The firms have one owner, or lawfully bid together."
_WINNING_PRICE = "The winning price was negotiated or adjusted after the bids were opened."
_STEP = "The auction is open, or has a minimum step between bids."
_NICHE = "They share a trade, a region or a qualification that the data does not record."

TRACES = {
    "cover_bids": Trace(
        _cover_bids,
        (_ONE_OWNER, "The losers priced from the winner's quote, as its subcontractors.", _WINNING_PRICE),
    ),
    "isolated_winners": Trace(
        _isolated_winners, (_WINNING_PRICE, _STEP, "Close contests are missing from the data.")
    ),
    "close_contests": Trace(
        _close_contests,
        (
            "The rules let a firm match the best bid, or share the work out.",
            "The buyer lets a firm see rival bids.",
        ),
    ),
    "identical_bids": Trace(
        _identical_bids,
        (
            "They quote from one price list, tariff or supplier.",
            _ONE_OWNER,
            "One bid was recorded under two firms.",
        ),
    ),
    "break": Trace(
        _break, ("The rules, the estimates or the records changed on that date.", "Costs or demand jumped.")
    ),
    "tight_bids": Trace(
        _tight_bids, ("Their work is easier to price, or dearer, than the rest.", "They share suppliers.")
    ),
    "split_market": Trace(
        _split_market, (_ONE_OWNER, "A rule or a supplier allows only one of them to bid.", _NICHE)
    ),
    "closed_circle": Trace(_closed_circle, (_NICHE, "The buyer invites the same firms.")),
    "bid_alike": Trace(_bid_alike, ("They share costs, suppliers or software.", _NICHE, _ONE_OWNER)),
}
