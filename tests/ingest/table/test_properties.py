import contextlib
import csv
import io
import unicodedata
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.table import DATE, IDENTIFIER, NUMBER, TEXT, TIMESTAMP, WEI, Role
from tests.support.tables import ROLES, read, saved
from warehouse.errors import Refused

quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)
separators = st.sampled_from(",;\t|")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


def as_csv(rows, separator, **dialect):
    csv.writer(text := io.StringIO(), delimiter=separator, **dialect).writerows(rows)
    return text.getvalue()


@quick
@given(st.data(), separators, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]), st.booleans())
def test_text_and_wei_come_back_as_written_on_their_own_lines(folder, data, separator, encoding, quote_all):
    letters = st.sampled_from('aZ ,;|\t"\nçãéÃ' + ("" if encoding == "cp1252" else "Ж看🔧\u0301"))
    names = st.text(letters, max_size=12).map(lambda name: f"a{name}z")
    rows = data.draw(st.lists(st.tuples(names, st.integers(0, 10**38 - 1)), min_size=1, max_size=8))
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    content = as_csv([("name", "wei"), *rows], separator, quoting=quoting).encode(encoding)
    stated = {"encoding": encoding} if encoding == "cp1252" else {}  # Random letters are in no language.

    kept = read(saved(folder, content), [Role("name", TEXT), Role("wei", WEI)], stated).kept
    lines = [2 + index + sum(name.count("\n") for name, _ in rows[:index]) for index in range(len(rows))]
    assert kept["line"].to_list() == lines
    assert kept["name", "wei"].rows() == [(unicodedata.normalize("NFC", name), wei) for name, wei in rows]


@quick
@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=5),
    st.integers(0, 4),
    st.sampled_from([",.", ".,", " ,", "_.", "_,"]),
)
def test_a_number_is_read_right_or_refused_with_a_cure(folder, digits, places, marks):
    numbers = [value / 10**places for value in digits]
    spelling = str.maketrans({",": marks[0].strip("_"), ".": marks[1]})
    cells = [f"{number:,.{places}f}".translate(spelling) for number in numbers]
    path = saved(folder, as_csv([("x", "y"), *((cell, "") for cell in cells)], ";"))
    try:
        outcome = read(path, [Role("x", NUMBER)])
    except Refused:
        assert places in (0, 3)
        outcome = read(path, [Role("x", NUMBER)], {"decimal": "point" if marks[1] == "." else "comma"})
    assert outcome.kept["x"].to_list() == numbers


@quick
@given(
    st.lists(st.dates(date(1980, 1, 1), date(2060, 1, 1)), min_size=1, max_size=4),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%y", "%Y-%m-%d", "%d %b %Y", "%b %d, %Y"]),
)
def test_a_date_is_read_right_or_refused_with_a_cure(folder, days, form):
    path = saved(folder, as_csv([("x",), *((day.strftime(form),) for day in days)], ","))
    try:
        outcome = read(path, [Role("x", DATE)])
    except Refused:
        assert all(day.day <= 12 for day in days)
        outcome = read(path, [Role("x", DATE)], {"dates": "day-first" if form[1] == "d" else "month-first"})
    assert outcome.kept["x"].to_list() == days


@quick
@given(st.lists(st.text("A10.,-/:e\0 ٣%(", max_size=14), max_size=12))
def test_every_line_that_holds_anything_is_kept_or_rejected_once(folder, lines):
    roles = [Role("id", IDENTIFIER), Role("n", NUMBER, False), Role("t", TIMESTAMP, False)]
    path = saved(folder, "id,n,t,more,and,more still\n" + "".join(f"{line}\n" for line in lines))
    outcome = read(path, roles, {"decimal": "point", "dates": "day-first", "fill": "none"}, others="others")
    seen = [line for frame in outcome if frame.height for line in frame["line"]]
    filled = {number for number, line in enumerate(lines, 2) if line.strip(", \0")}
    assert len(seen) == len(set(seen))
    assert filled <= set(seen) <= {number for number, line in enumerate(lines, 2) if line.strip(", ")}


@quick
@given(
    st.sampled_from(
        [b"", b"firm,won\n", b"{", b'{"firm":1,"won":', b"PK\3\4", b"\x1f\x8b", b"PAR1", b"\xff\xfe"]
    ),
    st.binary(max_size=60),
)
def test_no_bytes_cause_anything_worse_than_a_refusal(folder, start, noise):
    with contextlib.suppress(Refused):
        outcome = read(saved(folder, start + noise))
        assert outcome.kept.columns in ([], ["line", *(role.name for role in ROLES)])
