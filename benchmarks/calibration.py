"""The error rates of the conclusion on a screen: `python -m benchmarks.calibration [DESIGN]...`"""

from dataclasses import replace

import click
import polars as pl

from analytics.simulate.procurement import PAPER_SIZE, Design
from tests.support.calibration import claims

SMALL = Design(planted_auc=0.6)
DESIGNS = {
    "paper-size": (replace(PAPER_SIZE, planted_auc=0.6), 100),
    "small": (SMALL, 1_000),
    "indifferent-anchors": (replace(SMALL, anchor_taste=0), 400),
    "crowd-seeking-anchors": (replace(SMALL, anchor_taste=2), 400),
    "five-item-tenders": (replace(SMALL, items_per_tender=5), 400),
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(DESIGNS)))
def main(names: tuple[str, ...]) -> None:
    """Print the share of simulated markets in which each screen is said to have signal."""
    for name in names or DESIGNS:
        design, markets = DESIGNS[name]
        with pl.Config(float_precision=3, tbl_hide_dataframe_shape=True, tbl_hide_column_data_types=True):
            click.echo(f"{name}, {markets:,} markets\n{claims(design, range(markets))}")


if __name__ == "__main__":
    main()
