"""A simulated procurement market with one hollow screen and one real one, as plain tables."""

from pathlib import Path

from numpy.random import Generator

from analytics.simulate.procurement import Design, simulate_market
from bidaudit.demo.file import DemoFile

MARKET = "simulated-tenders"
DESIGN = Design(losers=900, regulars=150, anchors=9, tenders=2_400, buyers=6, groups=3, planted_auc=0.75)


def write(folder: Path, rng: Generator) -> list[DemoFile]:
    """The hollow screen only counts bids where anchors are active, and has the higher raw AUC."""
    market = simulate_market(rng, DESIGN)
    market = market._replace(scores=market.scores.select("firm", hollow="exposure", real="real"))
    files = []
    for kind, rows in market._asdict().items():
        path = folder / f"simulated-{kind}.csv"
        rows.write_csv(path, float_precision=2)
        files.append(DemoFile(kind, path, MARKET))
    return files
