import gzip
import json
import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

from ingest.table.documents import MAX_NESTING, json_items, parse_json
from ingest.table.grid import MAX_COLUMNS
from ingest.table.text import MAX_LINE
from tests.support.tables import saved
from warehouse.errors import Refused

MEMORY_CAP = 3 << 29  # of heap: less than the files below would take
READ_UNDER_CAP = f"""
import pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_CAP}, {MEMORY_CAP}))
from tests.support.tables import read
from warehouse.errors import Refused
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    try:
        read(path)
    except Refused as refusal:
        print(path.name, "which is the limit" in str(refusal) or "past the limit" in str(refusal))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is enforced on Linux only")
def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path, pytestconfig):
    header, rows = b"firm,won,note\n", (b"A,1," + b"x" * 2043 + b"\n") * 4096
    saved(tmp_path, gzip.compress(header) + gzip.compress(rows) * 1000, "8-gigabytes.gz")
    with zipfile.ZipFile(tmp_path / "expands.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", header + rows * 5)
    with saved(tmp_path, header + b"A,1,endless", "long-line.csv").open("r+b") as file:
        file.truncate(4 * MAX_LINE)
    saved(tmp_path, '{"firm": ' + "[" * 1_000_000, "deep.jsonl")
    saved(tmp_path, "firm,won" + ",x" * MAX_COLUMNS, "wide.csv")
    saved(tmp_path, "".join(f'{{"{key}": 1}}\n' for key in range(MAX_COLUMNS + 1)), "wide.jsonl")
    with xlsxwriter.Workbook(tmp_path / "far-cell.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "firm")
        sheet.write("XFD1048576", "stray")

    command = [sys.executable, "-c", READ_UNDER_CAP, tmp_path]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True, check=False)
    assert done.stdout.splitlines() == [f"{path.name} True" for path in sorted(tmp_path.iterdir())], (
        done.stderr
    )


def test_nesting_is_counted_outside_strings_only(tmp_path):
    noisy = {"text": '[{\\"' * 40_000 + "\\"}
    for _ in range(MAX_NESTING - 1):
        noisy = [noisy]
    at_limit, past_limit = json.dumps(noisy).encode(), json.dumps([noisy]).encode()
    assert parse_json(at_limit, "reply") == noisy
    assert list(json_items(saved(tmp_path, at_limit), "")) == [noisy]
    with pytest.raises(Refused, match="100 levels"):
        parse_json(past_limit, "reply")
    with pytest.raises(Refused, match="100 levels"):
        list(json_items(saved(tmp_path, past_limit), ""))


def test_a_json_document_cut_short_is_refused(tmp_path):
    with pytest.raises(Refused, match="damaged or cut short"):
        list(json_items(saved(tmp_path, '{"releases": [{"id": 1}, {"id"'), "releases.item"))
