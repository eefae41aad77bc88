"""Each made-up file in tests/cases/reading stands for a kind of fault."""

from datetime import date, datetime
from math import sqrt
from pathlib import Path

import pytest

from nitrate_cli.errors import Code, InputError
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.kits import parse_kit
from nitrate_cli.tables.names import by_name
from nitrate_cli.tables.timeline import read_timeline
from tests.building import contents_of, table_of

CASES = Path(__file__).parents[1] / "cases" / "reading"
TODAY = date(2027, 1, 4)


def read(name, kit=None, **options):
    overrides = {Event.KIT: parse_kit(kit)} if kit else {}
    return contents_of((CASES / name).read_bytes(), today=TODAY, overrides=overrides, **options)


def table(name):
    return table_of((CASES / name).read_bytes())


def stories(contents):
    return {tank.name: " ".join(entry.text for entry in tank.entries) for tank in contents.tanks}


@pytest.mark.parametrize(
    ("name", "lines", "cause"),
    [
        ("wrong-separator.csv", [6], "run together"),
        ("error-date.csv", [4], "#REF!"),
        ("error-cell.xlsx", [6], "#VALUE!"),
        ("dose-in-ml.csv", [5], "fertiliser's strength"),
        ("small-percent.csv", [5, 6], "could be 0.7% or 70%"),
        ("thousands.csv", [2, 4], "decimals or thousands"),
    ],
)
def test_what_is_doubtful_is_asked_about(name, lines, cause):
    contents = read(name)
    assert [problem.line for problem in contents.problems] == lines
    assert cause in contents.problems[0].what
    assert contents.tanks[0].problems == contents.problems


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("skipped-event.csv", {None: "10 10 10 10 10 10 160"}),
        ("change-na.csv", {None: "40 40"}),
        ("tank-named-once.csv", {"Shrimp": "5 5 5", "Goldfish": "80 80 80"}),
        ("merged-names.xlsx", {"A": "10 10 10", "B": "80 80 80"}),
        ("two-rooms.csv", {"East 1": "5 5", "West 1": "80 80"}),
        ("sensor-history.csv", {None: "10 20"}),
        ("id-and-flag.csv", {"Lounge": "10 usual 20 20 usual"}),
        ("hidden-sheet.xlsx", {None: "20 40 50% 20 40"}),
        ("spaced-thousands.csv", {None: "20 1500 L"}),
    ],
)
def test_whose_entries_are_whose(name, expected):
    contents = read(name)
    assert (stories(contents), contents.unread) == (expected, [])


@pytest.mark.parametrize(
    ("name", "moments"),
    [
        ("form-responses.csv", ["2026-12-06", "2026-12-13", "2026-12-20"]),
        ("zone-names.csv", ["2026-12-06 18:03:11", "2026-12-13 18:10:40"]),
        ("controller-dates.csv", ["2026-12-06 18:00", "2026-12-13 18:00"]),
        ("time-holds-date.xlsx", ["2026-12-01 08:30", "2026-12-08 08:30"]),
        ("date-twice.csv", ["2026-06-01 05:00", "2026-06-01 18:00"]),
        ("time-and-counter.csv", ["2026-12-20 08:00", "2026-12-20 16:00"]),
    ],
)
def test_the_right_dates_and_times_are_used(name, moments):
    found = table(name)
    timeline = read_timeline(found, range(len(found.header.cells)))
    assert timeline.problems == []
    first = [dated.when for dated in timeline.rows[: len(moments)]]
    assert first == list(map(datetime.fromisoformat, moments))


@pytest.mark.parametrize(
    ("name", "header", "first_row"),
    [
        (
            "two-sensors.csv",
            "last_changed,sensor.pond_oxygen,sensor.pond_temperature",
            "2026-12-20T06:03:11.000Z,2.5,",
        ),
        (
            "many-probes.csv",
            "Date,Tmp1 Temp,Tmp2 Temp,pH,Lamp Amps,Lamp pwr",
            "2026-12-20 08:00,25.0,19.0,8.0,0.5,60.0",
        ),
        (
            "two-header-rows.csv",
            "Date,Oxygen (mg/L) Handheld,Oxygen (mg/L) Logger,pH Handheld,pH Logger",
            "2026-12-20,6.0,6.2,8.0,8.1",
        ),
    ],
)
def test_each_variable_gets_a_column_and_a_name(name, header, first_row):
    found = table(name)
    assert (",".join(found.header.cells), ",".join(found.rows[0].cells)) == (header, first_row)


def test_a_pond_named_once_keeps_its_own_rows():
    ponds = by_name(read_timeline(table("pond-named-once.csv"), [2]).rows, 0)
    assert list(ponds) == ["North", "South"]
    assert max(float(dated.row.cells[2]) for dated in ponds["South"]) < 4


def test_a_change_mentioned_in_any_column_is_pointed_out():
    assert "not logged (lines 3 and 5)" in " ".join(read("change-in-other-column.csv").notices)


def test_a_spaced_volume_has_its_thousands():
    assert read("spaced-thousands.csv").tanks[0].entries[1].action.share == 1500 / 14_800


def test_millilitres_are_read_once_the_fertiliser_is_known():
    assert read("dose-in-ml.csv").problems[0][3:5] == (Code.NEEDS_SETTING, "fertiliser")
    stated = "date,event,value\n2027-01-04,volume,300 L\n,fertiliser,1 ml in 100 L gives 0.5 ppm\n"
    assert read("dose-in-ml.csv", settings=stated).tanks[0].entries[-1].action.ppm == 5


@pytest.mark.parametrize(
    ("name", "kit", "level", "noticed"),
    [
        ("above-the-chart.csv", "red sea", 8, True),
        ("above-the-meter.csv", "hanna", 150, True),
        ("below-the-chart.csv", "salifert", 0.2, False),
    ],
)
def test_a_number_off_the_scale_is_kept(name, kit, level, noticed):
    contents = read(name, kit)
    _, test = contents.tanks[0].tests[-1]
    assert sqrt(test.low * test.high) == pytest.approx(level, rel=0.15)
    assert any("diluted" in notice for notice in contents.notices) == noticed


def test_json_is_named():
    with pytest.raises(InputError, match=r"(?s)JSON.*Export the data as CSV"):
        read("not-a-table.json")
