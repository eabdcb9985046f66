"""`bidaudit remove`"""

import click

from bidaudit.cli.common import finish, shared_options, warehouse


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="FILE|ID...")
@shared_options
def remove(inputs: tuple[str, ...]) -> None:
    """Take back what an `add` brought in, and rebuild without it.

    \b
    bidaudit remove labels.csv
    bidaudit remove 3f9c2a71b0de    (`bidaudit status` lists the ids)
    """
    workspace = warehouse()
    finish(workspace, workspace.remove(*inputs))
