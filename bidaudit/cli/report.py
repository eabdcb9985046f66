"""`bidaudit report`"""

from pathlib import Path

import click

from bidaudit.cli.common import shared_options, warehouse


@click.command()
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="bidaudit-report.html",
    show_default=True,
    help="The file to write.",
)
@shared_options
def report(out: Path) -> None:
    """Write the findings, figures and provenance as one HTML file that needs no network.

    \b
    bidaudit report
    bidaudit report --out audit-2025-03.html
    """
    warehouse().report(out)
    click.echo(out)
