"""A market the size of Brazil's federal one, from its monthly zips to the whole battery."""

import shutil
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measure import Row, answer, bidaudit, call, made_once, together

FIRMS, ALWAYS_LOSERS = 92_600, 35_943
SIMULATED_ITEMS = 10


def rows(folder: Path) -> Iterator[Row]:
    made_once(folder, write_market)
    home, zips = folder / "home", sorted(folder.glob("*.zip"))
    shutil.rmtree(home, ignore_errors=True)
    added = bidaudit(home, "add", "tenders", *zips), bidaudit(home, "add", "anchors", folder / "anchors.csv")
    ours, theirs = together(*added, bidaudit(home, "run")), call(convert, zips, repeats=1)
    query = "select sum(tenders_count), count(*) from procurement.firms"
    entries, firms = answer(home, query)
    work = (
        f"{entries / 1e6:.1f}M participant rows, {firms:,} firms, zips to leads, flags and the whole battery"
    )
    yield Row(work, "Polars' conversion alone", ours, theirs, 1 / 2, entries == theirs.result, most_gb=8)


def write_market(folder: Path) -> None:
    """Tenders are simulated with one item, and given more as each month is written, to bound the memory."""
    import polars as pl
    from numpy.random import default_rng

    from analytics.simulate.procurement import Design, simulate_market
    from bidaudit.demo.portal import with_cnpjs, write_months

    rng = default_rng(0)
    firms = {"losers": ALWAYS_LOSERS, "regulars": FIRMS - ALWAYS_LOSERS - 25, "anchors": 25}
    design = Design(**firms, cases=7, tenders=1_100_000, buyers=900, groups=4, years=7, regular_volume=74.5)
    market = simulate_market(rng, design)
    with_cnpjs(market.anchors).write_csv(folder / "anchors.csv")
    items = pl.DataFrame({"item": [str(item + 1) for item in range(SIMULATED_ITEMS)]})
    for _, year in with_cnpjs(market.tenders).group_by(pl.col("date").dt.year()):
        write_months(folder, year.drop("item").join(items, how="cross").sort("tender", "item", "firm"))


def convert(zips: list[Path]) -> Callable[[], int]:
    import polars as pl

    def work() -> int:
        participants = 0
        for path in zips:
            with zipfile.ZipFile(path) as archive:
                for name in archive.namelist():
                    frame = pl.read_csv(
                        archive.read(name), separator=";", encoding="latin-1", infer_schema=False
                    )
                    frame.write_parquet(path.with_name(f"{name}.parquet"))
                    participants += frame.height if "Participantes" in name else 0
        return participants

    return work
