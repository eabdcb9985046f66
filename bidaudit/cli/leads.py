"""`bidaudit leads`"""

import shutil
import textwrap
from collections.abc import Iterator

import click

from analytics.findings.leads import HEADINGS, STRENGTHS
from analytics.findings.words import counted
from bidaudit.cli.common import shared_options, warehouse
from bidaudit.text import plain
from warehouse.duck import Connection
from warehouse.errors import Refused
from warehouse.privacy import mask_cpfs
from warehouse.workspace import Workspace

TENDERS_SHOWN = 5

_MARKETS = """
    select market, verdict, reason, is_simulated, market in (
        select market from quality.partitions where is_visible and status in ('pending', 'held_back') and day is null
    )
    from audits.verdicts, quality.workspace
    order by market
"""
_LEADS = f"""
    select
        rank, lead_id, strength, sentence, p_value, tenders, value,
        (
            select list(concat_ws(' ', firm, firm_name, if(is_convicted, '(convicted)', null)) order by firm)
            from audits.lead_firms f where (f.market, f.lead_id) = (l.market, l.lead_id)
        ),
        (
            select list(concat_ws(' item ', tender, item) order by position) from audits.lead_tenders t
            where (t.market, t.lead_id) = (l.market, l.lead_id) and position <= {TENDERS_SHOWN}
        ),
        (
            select list(sentence order by position) from audits.lead_evidence e
            where (e.market, e.lead_id) = (l.market, l.lead_id) and position > 1
        ),
        innocent_explanations
    from audits.leads l
    where market = ?
    order by rank
"""


@click.command()
@click.option("--market", help="Only this market.")
@shared_options
def leads(market: str | None) -> None:
    """Print each market's verdict and its ranked leads, with their evidence and what to rule out.

    \b
    bidaudit leads
    bidaudit leads --market roads
    """
    source = warehouse()
    with source.connect() as con:
        markets = con.execute(_MARKETS).fetchall()
        if market is not None and market not in (names := [name for name, *_ in markets]):
            raise Refused(f'There is no market "{market}".\nName one of these:  {", ".join(names)}')
        is_masked = Workspace(source.home).settings.mask_cpfs
        width = min(shutil.get_terminal_size((110, 0)).columns, 110)
        for name, *verdict in (row for row in markets if market in (None, row[0])):
            click.secho(plain(name), bold=True)
            for depth, text in _paragraphs(con, name, *verdict):
                indent = "  " * depth
                wrapper = textwrap.TextWrapper(
                    width, indent, indent + "  ", break_on_hyphens=False, break_long_words=False
                )
                click.echo(wrapper.fill(plain(mask_cpfs(text) if is_masked else text)))
            click.echo()


def _paragraphs(
    con: Connection, market: str, verdict: str, reason: str, is_simulated: bool, is_stale: bool
) -> Iterator[tuple[int, str]]:
    """Each paragraph with the depth of its indent."""
    if is_simulated:
        yield 1, "This market is simulated."
    if is_stale:
        yield 1, "These leads are not from the latest inputs or settings. See:  bidaudit status"
    yield 1, f"{HEADINGS[verdict]} {reason}"
    for row in con.execute(_LEADS, [market]).fetchall():
        rank, lead_id, strength, sentence, p, tenders, value, firms, shown, further, innocent = row
        yield 0, ""
        yield 1, f"{rank}. {STRENGTHS[strength]} (lead {lead_id}{'' if p is None else f', p = {p:.1g}'})"
        yield 2, sentence
        yield from ((2, f"Also: {more}") for more in further or ())
        if firms:
            yield 2, f"Firms: {'; '.join(firms)}"
        worth = "" if value is None else f", awarded for {value:,.0f}"
        yield 2, f"Tenders: {counted(tenders, 'tender')}{worth}. Start with {', '.join(shown)}."
        yield 2, f"Rule out first: {' '.join(innocent)}"
