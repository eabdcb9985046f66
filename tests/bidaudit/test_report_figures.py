"""What the figures and the coverage make of long and ragged histories."""

from datetime import date, timedelta

import duckdb
import numpy as np
import pytest

from analytics.findings.results import Result, Results
from bidaudit.figures.auctions import heat_map, hhi_by_day
from bidaudit.report.coverage import Partition, coverage
from bidaudit.report.market import Market


def day(number):
    return date(2025, 1, 1) + timedelta(number)


def test_no_line_crosses_a_missing_day_and_a_lone_day_still_shows():
    year = {day(n): 0.3 for n in range(365) if n not in (100, 102)} | {day(-900): 0.1}
    [line] = hhi_by_day({"By operator": year}, incomplete=()).axes[0].lines
    hhi = line.get_ydata()
    lone, resumed = np.flatnonzero(np.isfinite(hhi))[:2]
    assert resumed - lone < 30
    assert np.flatnonzero(np.isnan(hhi[resumed:])).tolist() == [100, 102]
    assert line.get_markevery()[[lone, resumed + 101]].all()


def test_a_rule_keeps_its_look_where_another_is_absent():
    def colour(lines):
        return hhi_by_day(lines, incomplete=()).axes[0].lines[-1].get_color()

    one = {day(0): 0.2}
    assert colour({"a": one, "b": {}, "c": one}) == colour({"a": one, "b": one, "c": one})


def test_operators_get_equal_bands_in_the_heat_map():
    [mesh] = heat_map(np.eye(3), ["two keys", "one key"], [2, 1]).axes[0].collections
    assert mesh.get_coordinates()[0, :, 0].tolist() == [0, 0.5, 1, 2]
    assert mesh.get_clim() == (-1, 1)


def test_days_in_a_row_with_one_fault_share_a_line_and_the_gravest_come_first():
    states = {0: "held_back", 1: "partial", 2: "partial", 3: "published", 4: "partial", 6: "partial"}
    partitions = [Partition("mev", "mev", day(n), state, "why", True, 1, 0, 0) for n, state in states.items()]
    listed = [(days.replace("\xa0", " "), *rest) for days, *rest in coverage(partitions, None).days.rows]
    assert listed == [
        ("1 Jan 2025", "held back", "why; the findings use its last good version"),
        ("7 Jan 2025", "partial", "why"),
        ("5 Jan 2025", "partial", "why"),
        ("2 Jan 2025 to 3 Jan 2025", "partial", "why"),
        ("6 Jan 2025", "missing", "no data was added or fetched"),
    ]


@pytest.mark.parametrize(("feed", "is_censored"), [("archive_all", False), ("archive_top, relay_api", True)])
def test_a_censored_feed_qualifies_the_findings(feed, is_censored):
    con = duckdb.connect()
    con.execute("create schema audits")
    con.execute(
        "create table audits.results as select 'mev' as market, ? as period_start, ? as period_end, ? as feed",
        [day(0), day(23), feed],
    )
    row = Result("blocks", None, "blocks", "default", day(0), day(23), 1, None, None, None, 1, "ok", None)
    sound = [Partition("mev", "mev", day(23), "published", None, True, 1, 0, 0)]
    warnings = coverage(sound, Market(con, "mev", Results("mev", (row,)), str)).warnings
    assert ["censored" in warning for warning in warnings] == [True] * is_censored
