import os
import tempfile
from importlib import import_module
from pathlib import Path

import click

from benchmarks.measure import Row, bidaudit

GROUPS = ("archive", "kernels", "federal", "history")


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(GROUPS))
@click.option(
    "--keep", type=click.Path(path_type=Path), help="Keep the simulated inputs here, for the next run."
)
def main(groups: tuple[str, ...], keep: Path | None) -> None:
    """Run bidaudit and its peer on the same input, check that they agree, and print the ratio."""
    click.echo(
        "| Work | Peer | bidaudit | Peer's time | Ratio | Target | Peak GB (peer's) | |\n" + "|---" * 8 + "|"
    )
    all_agree = True
    with tempfile.TemporaryDirectory() as scratch:
        bidaudit(
            Path(scratch, "demo"), "demo"
        )  # compiles the kernels and parses dbt, as only a first run must
        for group in groups or GROUPS:
            os.sync()  # so that no group pays for writing out the files of the one before
            for row in import_module(f"benchmarks.{group}").rows((keep or Path(scratch)) / group):
                click.echo(_line(row))
                all_agree &= row.agrees
    raise SystemExit(0 if all_agree else 1)


def _line(row: Row) -> str:
    ratio = row.theirs.seconds / row.ours.seconds
    is_met = ratio >= row.target and row.ours.peak_gb <= row.most_gb
    cells = (
        row.work,
        row.peer,
        f"{row.ours.seconds:.3g} s",
        f"{row.theirs.seconds:.3g} s",
        f"{ratio:.3g}",
        f"{row.target:.2g}" + (f", {row.most_gb:g} GB" if row.most_gb < float("inf") else ""),
        f"{row.ours.peak_gb:.1f} ({row.theirs.peak_gb:.1f})",
        "DISAGREE" if not row.agrees else "met" if is_met else "missed",
    )
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    main()
