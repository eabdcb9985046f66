"""`bidaudit dbt`"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bidaudit.cli.common import shared_options, warehouse
from bidaudit.files import refuse_unless_ours

if TYPE_CHECKING:
    from assets.work.project import Project


@click.group()
@shared_options
def dbt() -> None:
    """Run dbt's tests or write its docs, against what the workspace has published. Neither changes it.

    \b
    bidaudit dbt test
    bidaudit dbt docs
    """


@dbt.command(context_settings={"ignore_unknown_options": True})
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
@shared_options
def test(options: tuple[str, ...]) -> None:
    """Run `dbt test`, with any of its options.

    \b
    bidaudit dbt test
    bidaudit dbt test --select mev__panel
    """
    from assets.work.dbt import invoke, streaming_to

    with _published() as project, streaming_to(click.echo):
        results: Any = invoke(["test", *options], project.folder).result
    failed = [result for result in results if result.status != "pass"]
    click.echo(f"{len(results) - len(failed)} passed, {len(failed)} failed")
    if failed or not len(results):
        raise SystemExit(1)


@dbt.command()
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), default="dbt-docs.html", show_default=True
)
@shared_options
def docs(out: Path) -> None:
    """Run `dbt docs generate`, and keep its site as one HTML file.

    \b
    bidaudit dbt docs --out models.html
    """
    from assets.work.columns import column_meanings
    from assets.work.dbt import write_docs

    refuse_unless_ours(out, b"<title>dbt Docs", warehouse().home)
    with _published() as project:
        shutil.copyfile(write_docs(project.folder, column_meanings()), out)
    click.echo(out)


@contextmanager
def _published() -> Iterator["Project"]:
    from assets.work.project import built_on_nothing
    from warehouse.swap import visible_files
    from warehouse.workspace import Workspace

    workspace = Workspace(warehouse().home)
    workspace.require()
    with built_on_nothing() as project:
        project.show(visible_files(workspace.plans()), workspace.home)
        yield project
