"""`bidaudit simulate`. The statistics load inside each command, so that help stays quick."""

import math
import textwrap
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bidaudit.cli.common import aligned, shared_options

if TYPE_CHECKING:
    from numpy.random import Generator

    from bidaudit.theory.sheet import Sheet

Numbers = tuple[float, ...]
Counts = tuple[int, ...]
FORMATS = (".png", ".svg", ".pdf")


class _Between(click.FloatRange):
    """A range that, unlike click's own, has no room for NaN."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number = super().convert(value, param, ctx)
        return self.fail("nan is not a number.", param, ctx) if math.isnan(number) else number


SHARE, SIGMA = _Between(0, 1), _Between(0, 10)
BIDDERS, DRAWS = click.IntRange(2, 30), click.IntRange(1000, 10_000_000)


def _one(name: str, kind: Any, default: object, about: str) -> Callable[..., Any]:
    return click.option(name, type=kind, default=default, show_default=True, help=about)


def _many(name: str, kind: Any, default: Sequence[object], about: str) -> Callable[..., Any]:
    return click.option(name, type=kind, default=default, multiple=True, show_default=True, help=about)


def _generator(_ctx: click.Context, _option: click.Parameter, seed: int) -> "Generator":
    from numpy.random import default_rng

    return default_rng(seed)


def _picture(_ctx: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path and not (path.suffix.lower() in FORMATS and path.parent.is_dir()):
        raise click.BadParameter(f"name a {' or '.join(FORMATS)} file in a folder that exists")
    return path


seeded = click.option(
    "--seed", "rng", type=click.IntRange(0), default=0, callback=_generator, help="Seed of the draws."
)
drawn = click.option(
    "--figure", type=click.Path(dir_okay=False, path_type=Path), callback=_picture, help="Save its figure."
)


def _show(sheets: Sequence["Sheet"], path: Path | None, figure: str, data: object = None) -> None:
    """Print the tables, and save the named figure of `data`, or else of the first table."""
    for sheet in sheets:
        click.secho(sheet.title, bold=True)
        click.echo("\n".join(aligned(sheet.cells(), right=[True] * sheet.rows.width)))
        click.echo(textwrap.fill(sheet.note, 100) + "\n")
    if path:
        from bidaudit.figures import style, theory

        style.save(getattr(theory, figure)(data or sheets[0].rows), path)
        click.echo(f"Saved {path}", err=True)


@click.group()
@shared_options
def simulate() -> None:
    """Rerun the papers' simulations, with their values beside ours. Options with several values repeat.

    \b
    bidaudit simulate power --figure power.png
    bidaudit simulate surplus --members 4 --outsiders 1 --outsiders 3 --coupling 0.5
    """


@simulate.command()
@_one("--marginal", str, "expon", "Any continuous distribution of scipy.stats, as in norm or beta:2,5.")
@_one("--key", str, "shared", "What the members share.")
@_many("--coupling", SHARE, (0, 0.3, 0.6, 0.9, 1), "Coupling.")
@_one("--rounds", click.IntRange(10, 1_000_000), 20_000, "Rounds.")
@seeded
@drawn
def construction(
    marginal: str, key: str, coupling: Numbers, rounds: int, rng: "Generator", figure: Path | None
) -> None:
    """Couple two bidders by a key, with no message."""
    from bidaudit.theory import marginals

    sheet, series = marginals.construction(marginals.marginal_named(marginal), key, coupling, rounds, rng)
    _show([sheet], figure, "construction", series)


@simulate.command()
@_many("--coupling", SHARE, (0, 0.03, 0.1, 0.3, 0.6, 1), "Coupling.")
@_many("--rounds", click.IntRange(30, 1_000_000), (200, 2000, 20_000), "Rounds audited.")
@_one("--bidders", click.IntRange(2, 100_000), 8, "Bidders, over whose pairs the pairwise test corrects.")
@_one("--trials", click.IntRange(1, 1_000_000), 1000, "Simulated markets per row.")
@seeded
@drawn
def power(
    coupling: Numbers, rounds: Counts, bidders: int, trials: int, rng: "Generator", figure: Path | None
) -> None:
    """Tests of one bidder against a test of the pair (Figure 2)."""
    from bidaudit.theory import marginals

    _show(marginals.power(coupling, rounds, bidders, trials, rng), figure, "power")


@simulate.command()
@_many("--members", BIDDERS, (), "Size of the coalition.")
@_many("--outsiders", click.IntRange(0, 30), (), "Other bidders.")
@_many("--sigma", SIGMA, (), "Standard deviation of the unexplained bid.")
@click.option("--coupling", type=SHARE, help="Coupling.  [default: 0.9, and 1 in the counter-example]")
@_one("--outside-bid", SHARE, 0.9, "The outsider's fixed bid in the counter-example.")
@_one("--draws", DRAWS, 3_000_000, "Rounds per row.")
@seeded
@drawn
def surplus(
    members: Counts,
    outsiders: Counts,
    sigma: Numbers,
    coupling: float | None,
    outside_bid: float,
    draws: int,
    rng: "Generator",
    figure: Path | None,
) -> None:
    """Who gains from a coupling (Table 3), and the counter-example.

    Without --members, --outsiders or --sigma it runs the paper's rows; with any, the others are 2, 2 and 0.1.
    """
    from analytics.theory.auction import Auction
    from bidaudit.theory import incentives, published

    asked = [Auction(*each) for each in product(members or [2], outsiders or [2], sigma or [0.1])]
    auctions = asked if members or outsiders or sigma else list(published.SURPLUS)
    in_table, in_example = (published.SURPLUS_COUPLING, 1.0) if coupling is None else (coupling, coupling)
    table = incentives.surplus(auctions, in_table, draws, rng)
    _show([table, incentives.counter_example(outside_bid, in_example, draws, rng)], figure, "surplus")


@simulate.command("process-law")
@_many("--coupling", SHARE, (), "Coupling.")
@_many("--persistence", _Between(0, 1, max_open=True), (), "AR(1) coefficient of the shared draw.")
@_one("--rounds", DRAWS, 400_000, "Rounds.")
@seeded
@drawn
def process_law(
    coupling: Numbers, persistence: Numbers, rounds: int, rng: "Generator", figure: Path | None
) -> None:
    """One bidder's series under a fresh or a persistent draw (Table 4).

    Without --coupling or --persistence it runs the paper's rows; with one, the other is 0.9 or 0.
    """
    from bidaudit.theory import marginals, published

    cases = product(coupling or [0.9], persistence or [0.0]) if coupling or persistence else published.PROCESS
    _show([marginals.process(cases, rounds, rng)], figure, "process")


@simulate.command("best-response")
@_one("--sigma", _Between(0, 10, min_open=True), 0.1, "Standard deviation of the unexplained bid.")
@_many("--coupling", SHARE, (0, 0.3, 0.6, 0.9, 0.99, 1), "Coupling.")
@_one("--draws", DRAWS, 400_000, "Rounds.")
@seeded
@drawn
def best_response(sigma: float, coupling: Numbers, draws: int, rng: "Generator", figure: Path | None) -> None:
    """How a member would rather bid (Appendix D)."""
    from bidaudit.theory import incentives

    _show(incentives.best_responses(sigma, coupling, draws, rng), figure, "best_response")


@simulate.command()
@_many("--members", BIDDERS, (), "Size of the coalition.")
@_many("--outsiders", click.IntRange(0, 30), (), "Other bidders.")
@_many("--sigma", SIGMA, (), "Standard deviation of the unexplained bid.")
@_many("--value-shape", _Between(0.01, 100), (), "Values are Beta(shape, shape); 1 is uniform.")
@_many("--bins", click.IntRange(0, 500), (), "Bins of the swap; 0 uses nearest neighbours.")
@_many("--coupling", SHARE, (0.3, 0.6, 0.9, 0.99), "Coupling.")
@_one("--draws", DRAWS, 1_000_000, "Rounds, half to fit the swap and half to score it.")
@seeded
@drawn
def regret(
    members: Counts,
    outsiders: Counts,
    sigma: Numbers,
    value_shape: Numbers,
    bins: Counts,
    coupling: Numbers,
    draws: int,
    rng: "Generator",
    figure: Path | None,
) -> None:
    """Held-out swap regret, against competitive bidding's (Table 5).

    Without any of the first five options it runs the paper's rows; with any, the others are 2, 0, 0.05, 1 and 40.
    """
    from analytics.theory.auction import Auction
    from bidaudit.theory import incentives, published

    if members or outsiders or sigma or value_shape or bins:
        auctions = product(members or [2], outsiders or [0], sigma or [0.05], value_shape or [1.0])
        cases = [(Auction(*each), count or None) for each in auctions for count in bins or [published.BINS]]
        sheets = [incentives.regret(cases, coupling, draws, rng)]
    else:
        table = incentives.regret(published.EXCESS_REGRET, coupling, draws, rng)
        sheets = [table, incentives.bin_sweep(draws, rng)]
    _show(sheets, figure, "regret")


@simulate.command()
@_many(
    "--cv", _Between(0.01, 20), (0.5, 1, 2, 2.79, 3.79, 5), "Coefficient of variation of tenders per firm."
)
@_many("--base-rate", _Between(0.0001, 0.9), (0.005, 0.039, 0.2, 0.5), "Share of firms that meet a cartel.")
@click.option("--noise", type=SIGMA, help="Standard deviation of the score's noise.  [default: the paper's]")
@drawn
def inflation(cv: Numbers, base_rate: Numbers, noise: float | None, figure: Path | None) -> None:
    """The AUC that bidding often earns a screen by itself."""
    from analytics.screening.inflation import PAPER_NOISE_SD
    from bidaudit.theory.inflation import surface

    _show([surface(cv, base_rate, PAPER_NOISE_SD if noise is None else noise)], figure, "inflation")
