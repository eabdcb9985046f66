"""`bidaudit demo`"""

import click

from bidaudit.api import Warehouse
from bidaudit.cli.common import finish, given_home, log, shared_options
from bidaudit.demo import add_demo


@click.command()
@shared_options
def demo() -> None:
    """Audit small simulated markets with planted conduct, offline, and write their report.

    The demo has a workspace of its own: ./bidaudit-demo, unless --home names another.

    \b
    bidaudit demo
    bidaudit ui --home bidaudit-demo
    """
    workspace = Warehouse(given_home() or "bidaudit-demo")
    log.info("Simulating markets in %s", workspace.home)
    add_demo(workspace)
    finish(workspace, workspace.run())
    click.echo(f"The report is {workspace.report(workspace.home / 'report.html')}")
