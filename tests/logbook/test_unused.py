"""A column that is not understood never lets a danger pass for fine."""

import pytest

from tests.building import contents_of


@pytest.mark.parametrize(
    "header",
    [
        "Date,Am,Ni,Nitrate",
        "Date,Amn (ppm),Nit level,NO3",
        "Date,NH 3,NO 2,NO 3",
        "Data,Amoniak,Azotyny,Azotany",
        "Datum,Amoniak,Dusitany,Dusičnany",
        "Дата,Аммиак,Нитриты,Нитраты",
        "日付,アンモニア,亜硝酸,硝酸塩",
    ],
)
def test_other_spellings_are_read(header):
    contents = contents_of(f"{header}\n2026-01-03,4,2,10\n")
    (tank,) = contents.tanks
    assert {m.parameter: m.value for m in tank.measurements} == {"ammonia": 4, "nitrite": 2}
    assert ([entry.text for entry in tank.entries], contents.unread) == (["10"], [])


@pytest.mark.parametrize(
    "log",
    [
        "Date,Am,Ni,Na\n2026-01-03,0,2,10",
        "Date,Nit,Nit,NO3\n2026-01-03,0,2,10",
        "Date,Ni\n2026-01-03,2",
        "date,event,value\n2026-01-03,nitrate,10\n2026-01-03,Ni,2",
    ],
)
def test_an_ambiguous_abbreviation_is_asked_about(nitrate, write, log):
    heard = nitrate("status", write(f"{log}\n"), "--alert", "--as-of", "2026-01-04")
    assert heard.status == 1
    assert "could be nitrite or nitrate" in heard.said


@pytest.mark.parametrize(
    ("header", "earlier", "latest", "reason"),
    [
        ("Sumu", "0", "2", "unread"),
        ("Sumu", "<0.25", "1-2", "unread"),
        ("Sumu (mg/L)", "4", "4", "unread"),
        ("A", "4", "4", "unread"),
        ("", "0", "2", "unread"),
        ("Sumu", "2", "0", ""),
        ("Sumu", "0", "80", ""),
        ("Mystery", "0", "0.5", "unread"),
        ("Flourish", "0", "5", ""),
        ("# Sumu", "0", "2", ""),
        ("Iron", "0.1", "0.5", ""),
        ("Deaths", "0", "2", ""),
        ("Tap pH", "0", "7", ""),
        ("AM,PM", "24,26", "24,26", ""),
        ("Ni,Zn", "0,11", "2,12", "unread"),
        ("Sumu,NH3,NO2", "0,0,0", "2,0,0", ""),
    ],
)
def test_unknown_numbers_alert_while_they_could_be_a_poison(
    reasons, header, earlier, latest, reason
):
    log = f"date,{header},nitrate\n2026-01-01,{earlier},10\n2026-01-03,{latest},10\n"
    assert reasons(log) == {"tank": reason}


def test_other_small_numbers_are_named_but_row_numbers_are_not():
    contents = contents_of(",date,nitrate,Flourish\n0,2026-01-02,10,0\n1,2026-01-03,10,5\n")
    (problem,) = contents.unread
    assert '"Flourish" may be ammonia or nitrite' in problem.what
    assert problem.what in contents.notices[-1]


def test_unknown_numbers_alert_for_their_own_tank_even_on_a_row_of_their_own(reasons):
    log = "date,tank,nitrate,Sumu\n2026-01-02,A,10,0\n2026-01-02,B,10,0\n2026-01-03,B,,2\n"
    assert reasons(log) == {"A": "", "B": "unread"}


@pytest.mark.parametrize(
    ("header", "cells", "reason"),
    [
        ("Qux", "Left Right Left Right", "unread"),
        ("Qux", "20g 55g 20g 55g", "unread"),
        ("Fish", "Betta Betta Koi Koi", "unread"),
        ("Name", "Bob Bob Bob Sue", "unread"),
        ("Tub", "1 2 1 2", "unread"),
        ("ID", "7 9 7 9", "unread"),
        ("ID", "1 2 3 4", ""),
        ("Room", "Hall Den Hall Den", "unread"),
        ("Room", "Hall Hall Den Den", ""),
        ("Qux", "cycling cycling stocked stocked", ""),
        ("Qux", "yes no yes no", ""),
        ("Qux", "Tue Wed Tue Wed", ""),
        ("Tested by", "Ann Bob Ann Bob", ""),
        ("# Qux", "Left Right Left Right", ""),
    ],
)
@pytest.mark.parametrize("layout", [("nitrate", ""), ("event,value", "nitrate,")])
def test_a_column_that_may_name_tanks_alerts_and_refuses_nothing(
    reasons, layout, header, cells, reason
):
    days = zip(range(1, 5), cells.split(), (20, 5, 20, 5), strict=True)
    rows = (f"2026-01-0{day},{cell},{layout[1]}{level}\n" for day, cell, level in days)
    log = f"date,{header},{layout[0]}\n{''.join(rows)}"
    assert reasons(log) == {"tank": reason}
    assert not contents_of(log).problems
    assert not contents_of(log, {"columns": {"tank": ""}}).unread


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("10,0", "20,0.25", ""),
        ("0,0", "5,0", ""),
        ("40,0", "10,0", "unread"),
        ("10,1", "10,0", "unread"),
    ],
)
def test_words_that_take_turns_alert_only_while_one_could_hide_another(
    reasons, first, second, reason
):
    rows = f"2026-01-01,macro,{first}\n2026-01-02,micro,{second}\n"
    rows += rows.replace("01-01", "01-03").replace("01-02", "01-04")
    assert reasons(f"date,Fert,nitrate,ammonia\n{rows}") == {"tank": reason}


def test_a_count_is_not_taken_for_a_poison(reasons):
    rows = "".join(f"2026-01-0{day},10,4\n" for day in range(1, 5))
    assert reasons(f"date,nitrate,Amanos\n{rows}") == {"tank": ""}


def test_such_a_log_still_takes_entries(nitrate, write):
    text = "date,Name,Sumu,Am,nitrate\n2026-01-01,Bob,0,0,10\n2026-01-02,Sue,2,0,10\n"
    log = write(text)
    assert nitrate("add", log, "ammonia=1", "nitrate=5", "--date", "2026-01-03").status == 0
    assert log.read_text() == f"{text}2026-01-03,,,1,5\n"
    assert nitrate("undo", log).status == 0
