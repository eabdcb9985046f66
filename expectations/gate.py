"""How a gate is declared: profiles in SQL, and what each of their rows must satisfy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    """Every row has a value in `column`, within the bounds. A null always breaks the rule.

    `reason` is what users read. It may quote the first offending row's columns, as in "{slot}". So may
    `cure`, the command or change that mends it. Without one, users are told to replace the faulty input.
    """

    column: str
    reason: str
    low: float | None = None
    high: float | None = None
    cure: str = ""


def holds(column: str, reason: str, cure: str = "") -> Rule:
    """A boolean column is true."""
    return Rule(column, reason, low=1, cure=cure)


@dataclass(frozen=True)
class Profile:
    """A query over the step's tables that also selects the partition, `day` or `market`.

    Rules say nothing about rows that are not there. So every gate has a profile that starts from
    `run.partitions` and has one row for each.
    """

    name: str
    query: str
    rules: tuple[Rule, ...]


@dataclass(frozen=True)
class Gate:
    """`facts` selects one row per partition to keep with the verdict.

    The warehouse knows these: `coverage`, `partial` (why), `duplicates`, `first_day`, `last_day`, and
    `notes` (a list of sentences that `run` and `status` print, such as a setting that matches nothing).
    """

    description: str
    profiles: tuple[Profile, ...]
    facts: str | None = None


RECEIPTS = Profile(
    "receipts",
    """
    select
        columns('^(day|market)$'), kind, sum(read)::bigint as read, sum(rejected)::bigint as rejected,
        sum(rejected) <= sum(read) * (select max_share_rejected from run.settings) as few_are_rejected
    from run.receipts
    group by all
    """,
    (
        holds(
            "few_are_rejected", "{rejected} of {read} {kind} rows were rejected (see quality.rejected_rows)"
        ),
    ),
)
