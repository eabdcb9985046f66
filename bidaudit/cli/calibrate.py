"""`bidaudit calibrate`. The statistics load inside the command, so that help stays quick."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase

import click

from bidaudit.cli.common import aligned, log, shared_options
from warehouse.errors import Refused


@click.command()
@click.option(
    "--claim", "claim_names", multiple=True, help="A claim, or a pattern such as '*lead'. Repeatable."
)
@click.option("--market", "market_names", multiple=True, help="A market, a family or a pattern. Repeatable.")
@click.option("--seeds", type=click.IntRange(1), default=40, show_default=True, help="Draws of each market.")
@click.option("--first-seed", type=click.IntRange(0), default=0, help="Start here, to try fresh draws.")
@click.option(
    "--rounds", type=click.IntRange(200, 50_000), help="Tenders or rounds a market.  [default: its own]"
)
@click.option("--jobs", type=click.IntRange(1), default=1, show_default=True, help="Processes to use.")
@click.option("--markdown", "as_markdown", is_flag=True, help="Print the tables as Markdown.")
@click.option("--list", "only_list", is_flag=True, help="Describe the claims and markets, and run nothing.")
@shared_options
def calibrate(
    claim_names: Sequence[str],
    market_names: Sequence[str],
    seeds: int,
    first_seed: int,
    rounds: int | None,
    jobs: int,
    as_markdown: bool,
    only_list: bool,
) -> None:
    """Measure how often each default claim is made in simulated markets, honest and rigged.

    The exit status is 1 if a claim is false, or names an honest firm, in more than 5% of a market's draws,
    beyond sampling error. No workspace is read or changed.

    \b
    bidaudit calibrate --list
    bidaudit calibrate --market specialists --market 'ring_*' --seeds 20
    """
    from analytics.calibration.claims import CLAIMS
    from analytics.calibration.markets import MARKETS
    from bidaudit import calibration
    from bidaudit.calibration import tables

    def show(title: str, rows: Iterable[Sequence[str]], *after: str) -> None:
        lines = ["", *tables.markdown(rows), ""] if as_markdown else aligned(rows)
        click.echo("\n".join([title, *lines, *after, ""]))

    claims = [CLAIMS[name] for name in _matching("claim", claim_names, {name: [name] for name in CLAIMS})]
    aliases = {name: [name, market.family] for name, market in MARKETS.items()}
    markets = [MARKETS[name] for name in _matching("market", market_names, aliases)]
    if only_list:
        show("Claims", [("Claim", "Says"), *((claim.name, claim.about) for claim in claims)])
        show("Markets", tables.described(markets))
        return

    by_claim = defaultdict(list)
    draws = range(first_seed, first_seed + seeds)
    for rate in calibration.calibrate(claims, markets, draws, rounds=rounds, jobs=jobs):
        log.info("%-24s %-24s %d of %d", rate.market.name, rate.claim.name, rate.made, rate.seeds)
        by_claim[rate.claim].append(rate)
    if not by_claim:
        raise Refused("None of these claims is tried on these markets.\nLeave out --claim or --market.")
    for claim, rates in by_claim.items():
        title = f"{claim.name}, in {seeds:,} draws of each simulated market: {claim.about}"
        show(title, tables.rows_of(rates), tables.summary(rates))
    failed = [
        f"{c.name} in {', '.join(where)}" for c, rs in by_claim.items() if (where := tables.failures(rs))
    ]
    if failed:
        raise click.ClickException("\n  ".join(["More than 5% are errors, beyond sampling error:", *failed]))


def _matching(what: str, patterns: Sequence[str], aliases: Mapping[str, Sequence[str]]) -> list[str]:
    """The names of which an alias matches a pattern, or all names if there is no pattern."""
    found: set[str] = set()
    for pattern in patterns:
        matches = {name for name in aliases if any(fnmatchcase(alias, pattern) for alias in aliases[name])}
        if not matches:
            raise Refused(f'No {what} matches "{pattern}".\nSee them all with:  bidaudit calibrate --list')
        found |= matches
    return [name for name in aliases if name in found or not patterns]
