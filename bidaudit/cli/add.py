"""`bidaudit add`"""

from pathlib import Path

import click

from bidaudit.cli.common import shared_options, warehouse
from bidaudit.text import plain
from ingest.kinds import KINDS
from warehouse.errors import Refused
from warehouse.privacy import mask_cpfs


def _roles(_ctx: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    split = [pair.partition("=") for pair in pairs]
    if not all(role and column for role, _, column in split):
        raise click.BadParameter("write ROLE=COLUMN, as in --map firm=Competitor")
    return {role.strip().lower(): column for role, _, column in split}


@click.command()
@click.argument("kind", type=click.Choice(list(KINDS)), metavar="KIND")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--market", metavar="NAME", help="The market it belongs to. MEV data needs none.")
@click.option(
    "--map", "roles", multiple=True, callback=_roles, metavar="ROLE=COLUMN", help="Name a role's column."
)
@shared_options
def add(kind: str, files: tuple[Path, ...], market: str | None, roles: dict[str, str]) -> None:
    """Take in local files. Adding the same data again changes nothing.

    KIND is mev-bids, mev-blocks, labels, tenders, anchors, scores, llm-bids or bids. Where a table is
    ambiguous, --map also takes decimal=point|comma, dates=day-first|month-first, names=merged|exact,
    sheet=NAME and ignore=A,B.

    \b
    bidaudit add mev-bids 2024-06-18_all.csv.zip
    bidaudit add tenders bids.xlsx --market roads --map firm=CNPJ --map won=Vencedor
    bidaudit add anchors convicted.csv --market roads
    """
    KINDS[kind].market_named(market)
    outcomes = warehouse().add_all(kind, files, market=market, roles=roles)
    for path, added in zip(files, outcomes, strict=True):
        if isinstance(added, Refused):
            click.echo(f"Error: {mask_cpfs(str(added))}", err=True)
            continue
        rejected = (
            f", {added.rows_rejected:,} rejected (see quality.rejected_rows)" if added.rows_rejected else ""
        )
        outcome = f"{added.rows_read:,} rows{rejected}" if added.is_new else "already in"
        click.echo(f"{added.input_id}  {plain(path.name)}  {added.layout}, {added.market}: {outcome}")
    if any(isinstance(outcome, Refused) for outcome in outcomes):
        raise SystemExit(1)
