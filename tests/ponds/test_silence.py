"""Made-up ponds in danger, written down in ways that could let them pass as fine."""

from datetime import date, datetime, timedelta

import pytest

from nitrate_cli import PondTable

NOW = datetime(2027, 1, 4, 18)
HEADER, HEALTHY = "oxygen,temperature,pH,ammonia,nitrite", "6,26,7.2,0.3,0.1"


@pytest.fixture
def status(write):
    def after(*last, header=HEADER, usual=HEALTHY, limit=None, now=NOW):
        if limit:
            write(f"date,event,value\n2026-12-01,limit,{limit}\n", "farm.settings.csv")
        days = (date(2027, 1, 3) - timedelta(back) for back in (3, 2, 1, 0))
        rows = [f"{day} {hour}:00,{usual}" for day in days for hour in ("06", "19")]
        lines = [row if row.startswith("202") else f"2027-01-04 06:00,{row}" for row in last]
        path = write("\n".join([f"date,{header}", *rows, *lines, ""]), "farm.csv")
        return PondTable(path, clock=lambda: now).status()[0]

    return after


@pytest.mark.parametrize(
    "header",
    [
        "Oksigen terlarut,Suhu,pH,Amonia,Nitrit",
        "Oxy hòa tan,Nhiệt độ,pH,Amoniac,Nitrit",
        "Oksijen (mg/L),Sıcaklık,pH,Amonyak,Nitrit",
        "Tlen,Temperatura,pH,Amoniak,Azotyny",
        "Кислород,Температура,pH,Аммиак,Нитриты",
        "溶解氧,水温,pH,氨氮,亚硝酸盐",
        "DOmgL,TempC,pH,TAN,NO2",
        "Disolved Oxgen,Temp,pH,Ammonnia,Nitirte",
    ],
)
def test_other_spellings_are_watched(status, header):
    assert status(HEALTHY, header=header).state == "fine"
    for row in ("1.2,26,7.2,0.3,0.1", "6,26,8.6,0.7,0.1", "6,26,7.2,0.3,5"):
        assert "reading" in status(row, header=header).reasons


def test_a_poison_in_an_unclear_unit_is_unchecked_until_its_limit_is_stated(status):
    table = {"header": "oxygen,Ammonia(g/ml)", "usual": "6,0.3"}
    assert '"Ammonia(g/ml)" was not checked' in status("6,6", **table).message
    assert status("6,0.3", limit="ammonia 1", **table).state == "fine"
    assert "reading" in status("6,6", limit="ammonia 1", **table).reasons


def test_an_unknown_column_that_falls_as_oxygen_does_is_not_passed_over(status):
    def with_column(name, last):
        return status(f"{last},0.1", header=f"{name},nitrite", usual="6,0.1")

    assert "if it is oxygen" in with_column("Probe A", 1.2).message
    for quiet in (with_column("Probe A", 5), with_column("Turbidity", 1.2)):
        assert quiet.state == "fine"
        assert "No limit is set for" in quiet.message


def test_nh3_beside_an_empty_total_is_the_free_part(status):
    assert "reading" in status("6,0.09,", header="O2,NH3,NH4", usual="6,0.01,").reasons


def test_a_stated_most_keeps_the_assumed_least(status):
    assert "reading" in status("2,26,7.2,0.3,0.1", limit="oxygen max 15").reasons
    assert "reading" not in status("3.5,26,7.2,0.3,0.1", limit="oxygen min 3").reasons


def test_a_crash_with_last_years_date_is_not_taken_for_an_old_one(status):
    assert "unread" in status("2026-01-04 06:00,1.2,26,7.2,0.3,0.1").reasons


def test_a_row_dated_tomorrow_does_not_hide_this_mornings_crash(status):
    assert "reading" in status("1.2,26,7.2,0.3,0.1", f"2027-01-05 14:00,{HEALTHY}").reasons


def test_a_crash_over_a_day_before_the_last_row_is_over_whatever_the_hour_asked(status):
    rounds = ("2027-01-04 06:00,1.2,26,7.2,0.3,0.1", f"2027-01-05 16:00,{HEALTHY}")
    assert "reading" not in status(*rounds, now=datetime(2027, 1, 5)).reasons


def test_a_good_retest_is_acknowledged_while_the_bad_reading_still_counts(status):
    bad, retest = "6,26,7.2,0.3,1.5", f"2027-01-04 16:00,{HEALTHY}"
    assert "A later reading was inside" in status(bad, retest).message
    assert "A later reading" not in status(bad).message


def test_a_stale_pond_in_danger_is_told_once_to_test(status):
    found = status("1.2,26,7.2,0.3,0.1", now=NOW + timedelta(5))
    assert "untested" in found.reasons
    assert [step.brief for step in found.steps] == ["aerate now"]


@pytest.mark.parametrize(
    ("clock", "oxygen", "that_day", "weeks_later"),
    [
        (" 05:00", 1.2, "alert", "alert"),
        (" 05:00", 6, "fine", "alert"),
        (" 07:00", 1.2, "closed", "closed"),
        (" 23:00", 1.2, "alert", "closed"),
        (" 06:00", 1.2, "alert", "closed"),
        ("", 1.2, "alert", "closed"),
        ("", "gasping", "alert", "closed"),
        ("", 6, "closed", "closed"),
    ],
)
def test_a_reading_at_six_on_the_day_of_closing(
    status, write, clock, oxygen, that_day, weeks_later
):
    write(f"date,event,value\n2027-01-04{clock},closed,\n", "farm.settings.csv")
    row = f"{oxygen},26,7.2,0.3,0.1"
    states = [status(row, now=NOW + timedelta(days)).state for days in (0, 20)]
    assert states == [that_day, weeks_later]


def test_a_row_with_no_time_may_have_followed_the_closing(status, write):
    write("date,event,value\n2027-01-04 10:00,closed,\n", "farm.settings.csv")
    assert "reading" in status(HEALTHY, "2027-01-04,1.2,26,7.2,0.3,0.1").reasons


@pytest.mark.parametrize(("hour", "state"), [(" 06:00", "closed"), ("", "alert")])
def test_add_keeps_the_order_of_a_closing_and_a_reading(write, hour, state):
    path = write(f"date,oxygen\n2027-01-04{hour},3\n")
    ponds = [PondTable(path, clock=lambda at=at: NOW + timedelta(hours=at)) for at in (0, 1)]
    ponds[0].add("closed")
    (found,) = ponds[0].status()
    assert (found.state, "close it again" in found.message) == (state, state == "alert")
    ponds[1].add("oxygen", 2)
    assert ponds[1].status()[0].alerts[0].brief == "oxygen 2"


def test_ammonia_tested_at_dawn_is_set_beside_the_afternoons_ph(status):
    dawn, afternoon = "6,26,7,3,0.1", "2027-01-04 16:00,9,29,{},,0.1"
    assert "untested" in status(dawn, afternoon.format(8.2)).reasons
    assert "untested" not in status(dawn, afternoon.format(7.1)).reasons


def test_rounds_with_no_times_are_asked_for_them(write):
    rows = "".join(f"2027-01-0{day},{level}\n" for day in (3, 4) for level in (6, 9))
    found = PondTable(write(f"date,oxygen\n{rows}"), clock=lambda: NOW).status()[0]
    assert "Add the time" in found.message


def test_a_table_that_starts_as_a_header_keeps_the_time_of_each_round(write):
    PondTable(path := write("date,oxygen\n"), clock=lambda: NOW).add("oxygen", "6")
    assert path.read_text().endswith("2027-01-04 18:00,6\n")


@pytest.mark.parametrize(
    ("last", "limit", "brief"),
    [
        (["6,DO 1.5 at 4 am and fish gasping"], None, "oxygen 1.5 noted"),
        (["6,", "2027-01-04 07:00,,nitrite up to 3"], None, "nitrite 3 noted"),
        (["6,DO 1.5", "2027-01-04 16:00,9,"], None, "oxygen 1.5 noted"),
        (["6,DO 1.5", "2027-01-05 07:00,6,"], None, None),
        (["6,nitrite 3", "2027-01-05 07:00,6,"], None, "nitrite 3 noted"),
        (["6,nitrite 3", "2027-01-05 07:00,6,nitrite 0.2"], None, None),
        (["1.5,DO 1.5"], None, "oxygen 1.5"),
        (["6,DO 5.5 at 4 am"], None, None),
        (["6,DO 3.5"], "oxygen min 3", None),
        (["6,nitrite 3"], "nitrite none", None),
    ],
)
def test_a_level_that_is_only_in_a_note(status, last, limit, brief):
    found = status(*last, header="oxygen,notes", usual="6,", limit=limit)
    read = [alert.brief for alert in found.alerts if alert.reason == "reading"]
    assert read == ([brief] if brief else [])


def test_a_note_that_add_puts_beside_the_table_is_heard_from_its_day_on(write):
    rows = "2027-01-03 06:00,6\n2027-01-04 06:00,6\n"
    ponds = PondTable(write(f"date,oxygen\n{rows}"), clock=lambda: NOW)
    ponds.add("note", "nitrite 5")
    assert [ponds.status(day)[0].state for day in ("2027-01-03", None)] == ["fine", "alert"]


def test_a_note_is_of_its_own_pond(write):
    rows = "2027-01-04 06:00,A,6,\n2027-01-04 06:00,B,6,ammonia 4\n"
    found = PondTable(write(f"date,pond,oxygen,notes\n{rows}"), clock=lambda: NOW).status()
    assert [(each.tank, each.state) for each in found] == [("B", "alert"), ("A", "fine")]


def test_ponds_that_take_turns_under_an_unknown_header_are_not_read_as_one(write):
    rows = "".join(
        f"2027-01-0{day} 06:{minute},{name},6\n"
        for day in (1, 2, 3, 4)
        for minute, name in (("00", "North"), ("20", "South"))
    )
    path = write(f"date,which,oxygen\n{rows}")
    assert "may be different waters" in PondTable(path, clock=lambda: NOW).status()[0].message
