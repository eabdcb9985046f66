"""`bidaudit findings`"""

from datetime import datetime

import click

from bidaudit.cli.common import echo_findings, shared_options, warehouse

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.option("--from", "first", type=_DAY, metavar="DAY", help="The first UTC day of a period of MEV.")
@click.option("--to", "last", type=_DAY, metavar="DAY", help="Its last day.")
@shared_options
def findings(first: datetime | None, last: datetime | None) -> None:
    """Print each market's latest findings, or audit the MEV market over any period.

    \b
    bidaudit findings
    bidaudit findings --from 2025-03-01 --to 2025-05-31
    """
    echo_findings(warehouse().findings(first.date() if first else None, last.date() if last else None))
