"""`bidaudit run`"""

import click

from bidaudit.cli.common import finish, shared_options, warehouse


@click.command()
@click.option("--full", is_flag=True, help="Rebuild everything from the raw files, stale or not.")
@shared_options
def run(full: bool) -> None:
    """Build, check, audit and publish what is stale, then print each market's verdict.

    \b
    bidaudit run
    bidaudit run --full --home /srv/bidaudit
    """
    workspace = warehouse()
    finish(workspace, workspace.run(full=full))
