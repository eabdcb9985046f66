"""OCDS releases, against Cardinal counting their fields."""

import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from benchmarks.measure import Measured, Row, answer, bidaudit, call, made_once, repeated

RELEASES = 200_000


def rows(folder: Path) -> Iterator[Row]:
    path, home = made_once(folder, write_releases) / "releases.jsonl", folder / "home"

    def add() -> Measured:
        shutil.rmtree(home, ignore_errors=True)
        return bidaudit(home, "add", "tenders", path)

    ours, theirs = repeated(add), call(coverage, path, repeats=3)
    agrees = answer(home, "select rows_read - rows_rejected from quality.inputs") == [theirs.result]
    work = f"`add` of {RELEASES:,} OCDS releases, {path.stat().st_size / 1e6:.0f} MB"
    yield Row(work, "`ocdscardinal.coverage`", ours, theirs, 1, agrees)


def write_releases(folder: Path) -> None:
    rng = Random(0)
    with (folder / "releases.jsonl").open("w") as file:
        for number in range(RELEASES):
            file.write(json.dumps(_release(number, rng)) + "\n")


def _release(number: int, rng: Random) -> dict[str, object]:
    """A simulated tender with three bids."""
    firms = [{"id": f"XX-{n}", "name": f"Simulated firm {n}"} for n in rng.sample(range(20_000), 3)]
    buyer, day = (
        {"id": f"B-{rng.randrange(500)}", "name": "Simulated buyer"},
        f"2020-{number % 12 + 1:02}-10T10:00:00Z",
    )
    values = [
        {"amount": amount, "currency": "EUR"} for amount in sorted(rng.sample(range(90_000, 120_000), 3))
    ]
    bids = zip(firms, values, strict=True)
    return {
        "ocid": f"ocds-sim-{number}",
        "id": f"{number}-award",
        "date": day,
        "tag": ["award"],
        "buyer": buyer,
        "parties": [
            firm | {"identifier": {"scheme": "XX", "id": firm["id"][3:]}, "roles": ["tenderer"]}
            for firm in firms
        ],
        "tender": {
            "id": str(number),
            "title": "Simulated works " * 12,
            "procurementMethod": "open",
            "value": values[-1],
        },
        "bids": {
            "details": [
                {"id": str(n), "date": day, "status": "valid", "tenderers": [firm], "value": value}
                for n, (firm, value) in enumerate(bids)
            ]
        },
        "awards": [{"id": "1", "date": day, "status": "active", "suppliers": firms[:1], "value": values[0]}],
    }


def coverage(path: Path) -> Callable[[], int]:
    import ocdscardinal

    return lambda: ocdscardinal.coverage(str(path))["/ocid"]
