"""Habits, doses, closing, and the settings file."""

from datetime import date

import pytest

from nitrate_cli.errors import CellError, Code
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.limits import Limit
from nitrate_cli.logbook.settings_file import pond_settings
from nitrate_cli.tanks.dosing import usual_dosing
from tests.building import contents_of, table_of, tank_of

TODAY = date(2026, 6, 15)  # a Monday, as is the 1st


def long(*rows):
    return "date,event,value\n" + "".join(f"2026-06-{row}\n" for row in rows)


def tank(*rows, **options):
    return tank_of(long(*rows), today=TODAY, **options)


def habit_days(found):
    return [entry.when.day for entry in found.entries if entry.habitual]


@pytest.mark.parametrize(
    ("rows", "days"),
    [
        (["01,water change,30% every 7 days"], [1, 8, 15]),
        (["02,water change,30% weekly"], [2, 9]),
        (["08,dose,2 ppm every mon wed fri"], [8, 10, 12, 15]),
        (["12,top up,1% every day"], [12, 13, 14, 15]),
        (["10,water change,1% a day", "13,water change,stop"], [10, 11, 12]),
        (["10,water change,1% daily", "12,water change,9% every other day"], [10, 11, 12, 14]),
        (["10,water change,1% every day", "12,closed,"], [10, 11]),
        (["13,water change,1% every day", "25,water change,stop"], [13, 14, 15]),
    ],
)
def test_when_a_habit_happens(rows, days):
    assert habit_days(tank(*rows)) == days


def test_a_habit_ends_at_as_of_follows_the_days_tests_and_is_not_the_usual_size():
    found = tank(
        "01,water change,1% every day", "01 18:00,tank test,10", "02,water change,yes",
        "09,water change,stop", as_of=date(2026, 6, 2),
    )  # fmt: skip
    assert [entry.text for entry in found.entries] == ["10", "1%", "usual", "1%"]
    assert [entry.when for entry in found.entries] == sorted(e.when for e in found.entries)
    assert found.entries[2].action.share == found.usual_change.share == 0.25
    assert [habit.amount for habit in found.habits] == ["1%"]


def test_a_habit_follows_a_new_volume():
    found = tank("01,volume,100 L", "01,water change,10 L every week", "05,volume,50 L")
    assert [entry.action.share for entry in found.entries] == [0.1, 0.2, 0.2]


@pytest.mark.parametrize("rhythm", ["0 days", "month", "mon-fri", "now and then"])
def test_an_unclear_rhythm_is_a_problem(rhythm):
    (problem,) = contents_of(long(f"01,water change,5% every {rhythm}")).problems
    assert "rhythm" in problem.what


@pytest.mark.parametrize(
    ("fertiliser", "dose", "ppm", "unit"),
    [
        ("KNO3", "2.4 g", 2400 * 62.004 / 101.103 / 200, "g KNO3"),
        ("KNO3", "500 mg NaNO3", 500 * 62.004 / 84.995 / 200, "g NaNO3"),
        ("Ca(NO3)2·4H2O", "1 g", 1000 * 124.008 / 236.15 / 200, "g Ca(NO3)2"),
        ("1 ml in 40 L gives 3 ppm", "10 ml", 6, "ml"),
        ("1 pump per 10 gal adds 3 ppm", "2 pumps", 6 * 37.854 / 200, "pump"),
        ("KNO3", "5", 5, "ppm"),
    ],
)
def test_a_dose_in_the_keepers_unit(fertiliser, dose, ppm, unit):
    found = tank(f"01,dose,{dose}", "02,volume,200 L", f"02,fertiliser,{fertiliser}")
    assert found.entries[0].action.ppm == found.dose_ppm(dose) == pytest.approx(ppm, rel=1e-3)
    assert found.dose_unit.name == unit


def test_a_dose_asks_for_what_it_lacks():
    problems = contents_of(long("01,fertiliser,KNO3", "02,dose,5 ml", "03,dose,2 g")).problems
    assert [(p.code, p.field) for p in problems] == [
        (Code.NEEDS_SETTING, "fertiliser"),
        (Code.NEEDS_SETTING, "volume"),
    ]
    with pytest.raises(CellError, match="no unit"):
        tank("01,fertiliser,KNO3", "01,volume,50 L").dose_ppm("5")


def test_fertiliser_as_an_everyday_word_stops_nothing():
    contents = contents_of(long("01,fertiliser,two pumps", "02,note,new heater"))
    assert not contents.problems
    assert "two pumps" in contents.notices[0]


def test_a_closed_tank_opens_at_its_next_reading():
    rows = ["01,tank test,80", "02,closed,", "03,tap test,5"]
    assert tank(*rows).closed == date(2026, 6, 2)
    assert tank(*rows, "04,ammonia,0").closed is None


def test_the_settings_file_joins_a_wide_log():
    beside = (
        "date,tank,event,value\n2026-06-01,a,volume,100 L\n2026-06-01,,largest change,30%\n"
        "2026-06-01,,change day,Sunday\n2026-06-02,B,closed,\n2026-06-03,b,source,sea\n"
        "2026-06-01,,limit,pH 6 to 8\n"
    )
    log = "date,tank,no3,change\n2026-06-01,A,5,20 L\n2026-06-02,B,80,\n"
    overrides = {Event.SOURCE: 0.0, Event.LIMIT: Limit(15)}
    contents = contents_of(log, settings=beside, overrides=overrides)
    a, b = contents.tanks
    assert (a.entries[1].action.share, a.entries[1].tap_share) == (0.2, 0)
    assert (b.settings.largest_change, b.settings.change_day) == (0.3, 6)
    assert (b.settings.limit, list(b.settings.limits)) == (Limit(15), ["ph"])
    assert (a.closed, b.closed, a.problems) == (None, date(2026, 6, 2), [])
    assert [problem.place("tank.csv") for problem in b.problems] == ["tank.settings.csv:6"]


def test_a_settings_file_that_is_no_logbook_hides_no_reading():
    (found,) = contents_of("date,no3\n2026-06-01,160\n", settings="a,b\n1,2\n").tanks
    assert (len(found.tests), found.problems[0].source) == (1, "tank.settings.csv")


def test_ponds_get_their_settings_by_name():
    beside = table_of(
        "date,pond,event,value\n2026-06-01,north,closed,\n2026-06-01,,limit,oxygen min 3\n"
        "2026-06-02,Sooth,limit,ammonia 1\n"
    )
    north, south = pond_settings(beside, ["North", "South"], None, TODAY).values()
    assert (north.closed, south.closed) == (date(2026, 6, 1), None)
    assert south.settings.limits["oxygen"].limit.low == 3
    assert "Sooth" in south.problems[0].what


def test_what_is_dated_ahead_waits_for_its_date():
    ahead = ("16,closed,", "20,limit,ammonia none", "20,limit,80", "20,dose,5 every day")
    found = tank("01,limit,30", "14,ammonia,4", "16,water change,30%", *ahead)
    assert (found.settings.limit, found.settings.limits) == (Limit(30), {})
    assert (found.closed, found.habits) == (None, [])
    assert [entry.text for entry in found.entries] == ["30%"]


def test_a_reading_dated_tomorrow_brings_that_days_settings():
    assert tank("16,limit,80", "16,tank test,10").settings.limit == Limit(80)


@pytest.mark.parametrize("end", ["14,dose,stop", "14,closed,"])
def test_doses_before_a_stop_are_not_expected_to_go_on(end):
    doses = ("10,dose,5", "12,dose,5", "14,dose,5")
    assert usual_dosing(tank(*doses), TODAY)
    assert usual_dosing(tank(*doses, end), TODAY) is None


def test_a_limit_of_none_is_quoted_as_written():
    (problem,) = contents_of(long("01,limit,none")).problems
    assert problem.what == 'the limit "none" cannot be read.'
