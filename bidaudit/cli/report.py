"""`bidaudit report`"""

from datetime import datetime
from pathlib import Path

import click

from bidaudit.cli.common import shared_options, warehouse

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="bidaudit-report.html",
    show_default=True,
    help="The file to write.",
)
@click.option("--market", "markets", multiple=True, metavar="NAME", help="Only this market. Repeatable.")
@click.option("--from", "first", type=_DAY, metavar="DAY", help="The first day of the period to report on.")
@click.option("--to", "last", type=_DAY, metavar="DAY", help="Its last day.")
@click.option("--firm", "firms", multiple=True, metavar="ID", help="Only this firm's dossier. Repeatable.")
@click.option("--lead", "leads", multiple=True, metavar="ID", help="Only this lead's dossier. Repeatable.")
@click.option("--full", is_flag=True, help="Leave out no dossier and no row, however large the file.")
@shared_options
def report(
    out: Path,
    markets: tuple[str, ...],
    first: datetime | None,
    last: datetime | None,
    firms: tuple[str, ...],
    leads: tuple[str, ...],
    full: bool,
) -> None:
    """Write each market's verdict, dossiers, figures and provenance as one HTML file that needs no network.

    \b
    bidaudit report
    bidaudit report --market mev --from 2025-03-01 --to 2025-03-31 --out march.html
    bidaudit report --firm 11222333000181
    """
    start, end = (moment.date() if moment else None for moment in (first, last))
    warehouse().report(out, markets=markets, first=start, last=end, firms=firms, leads=leads, full=full)
    click.echo(out)
