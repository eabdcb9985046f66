"""Archive zips, against Polars converting them to Parquet."""

import shutil
import zipfile
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from pathlib import Path

from benchmarks.measure import Row, answer, bidaudit, call, made_once, together

DAY = date(2025, 3, 1)
ZIP = f"{DAY}_all.csv.zip"
BATCH_BYTES = 64 << 20


def rows(folder: Path) -> Iterator[Row]:
    small = made_once(folder / "small", partial(write_day, keys=(4,) * 4 + (1,) * 14, bids_per_key=5))
    ours, theirs = call(ingest, small), call(convert_whole, small)
    work = f"An archive zip of {theirs.result[0] / 1e6:.2f}M rows to typed Parquet"
    yield Row(work, "Polars", ours, theirs, 2.5, ours.result == theirs.result)

    large = made_once(folder / "large", partial(write_day, keys=(5,) * 8 + (1,) * 10, bids_per_key=114))
    home = large / "home"
    shutil.rmtree(home, ignore_errors=True)
    added = (
        bidaudit(home, "add", "mev-bids", large / ZIP),
        bidaudit(home, "add", "mev-blocks", large / "blocks.parquet"),
    )
    ours, theirs = together(*added, bidaudit(home, "run")), call(convert_in_batches, large, repeats=1)
    agrees = answer(home, "select count(*) from raw.mev_bids") == [theirs.result]
    work = f"A day of {theirs.result / 1e6:.1f}M rows, zip to published audits"
    yield Row(work, "Polars' conversion alone", ours, theirs, 2, agrees, most_gb=3)


def write_day(folder: Path, keys: tuple[int, ...], bids_per_key: int) -> None:
    from numpy.random import default_rng

    from analytics.simulate.mev import simulate_in_pieces
    from analytics.simulate.mev_builders import Design
    from bidaudit.demo.mev import spread_slots, write_archives, write_blocks

    design = Design(keys_per_operator=keys, bids_per_key=bids_per_key, presence=0.96)
    pieces = partial(simulate_in_pieces, design, spread_slots(DAY, 1), slots_per_piece=200)
    write_archives(folder, pieces(default_rng(1)))
    write_blocks(folder / "blocks.parquet", pieces(default_rng(1)))


def ingest(folder: Path) -> Callable[[], tuple[int, int]]:
    """Everything that `add` does to a file, with every row checked and the receipt committed."""
    import polars as pl

    from ingest.intake import take_in
    from warehouse.workspace import Workspace

    def take() -> list[Path]:
        shutil.rmtree(folder / "home", ignore_errors=True)
        receipt = take_in(Workspace(folder / "home"), "mev-bids", folder / ZIP).receipt
        return [folder / "home" / file.path for file in receipt.files]

    totals = pl.scan_parquet(take()).select(pl.len(), pl.sum("value_wei")).collect().row(0)
    return lambda: take() and totals


def convert_whole(folder: Path) -> Callable[[], tuple[int, int]]:
    import polars as pl

    def convert() -> tuple[int, int]:
        text = zipfile.ZipFile(folder / ZIP).read(Path(ZIP).stem)
        frame = pl.read_csv(text, schema_overrides={"value": pl.Decimal(38, 0)})
        frame.write_parquet(folder / "peer.parquet")
        return frame.height, frame["value"].sum()

    return convert


def convert_in_batches(folder: Path) -> Callable[[], int]:
    import polars as pl

    def convert() -> int:
        count = 0
        with zipfile.ZipFile(folder / ZIP).open(Path(ZIP).stem) as member:
            header = member.readline()
            while text := member.read(BATCH_BYTES):
                frame = pl.read_csv(
                    header + text + member.readline(), schema_overrides={"value": pl.Decimal(38, 0)}
                )
                frame.write_parquet(folder / f"peer-{count}.parquet")
                count += frame.height
        return count

    return convert
