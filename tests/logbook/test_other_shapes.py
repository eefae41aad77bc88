"""Logs as apps, laboratories and keepers save them: none hides a danger, or raises a false one."""

import time
from datetime import datetime

import pytest

from nitrate_cli.logbook.kind import looks_like_logbook
from tests.building import contents_of, table_of, tank_of


@pytest.mark.parametrize(
    ("header", "cell", "reason"),
    [
        ("Ammonia (5 ml sample)", 4, "reading"),
        ("Nitrite (5 drops)", 4, "reading"),
        ("Ammonia after dose", 4, "reading"),
        ("Ammonia (target is zero)", 4, "reading"),
        ("Enter nitrite (add 5 drops)", 4, "reading"),
        ("Ammonia after water change", 0.5, "reading"),
        ("'trite", 4, "reading"),
        ("ODO mg/L", 1, "reading"),
        ("DO (%)", 15, "reading"),
        ("DO (% sat)", 95, ""),
        ("Ammonia (g/ml)", 4, "unread"),
        ("Oxygen (ml/L)", 1, "unread"),
        ("Oxigen", 1, "unread"),
        ("Ammonia (add Prime if it is high)", 4, "unread"),
        ("Ammonia (tap water)", 4, ""),
        ("Ammonia added (ml)", 4, ""),
        ("Jobs to do", 1, ""),
        ("Ammonia", "not tested", ""),
    ],
)
def test_a_column_that_may_be_deadly_is_read_or_reported(reasons, header, cell, reason):
    assert reasons(f"date,nitrate,{header}\n2026-01-03,10,{cell}\n") == {"tank": reason}


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("date,event,value,ammonia\n2026-01-03,tank test,10,4", "reading"),
        ("date,event,value,analyte\n2026-01-03,tank test,10,NO3", ""),
        ("Date,Test,Result\n2026-01-03,Nitrate,10\n2026-01-03,Ammonia,4", "reading"),
        ("Date,Analyte,Result,MDL\n2026-01-03,Nitrate,5,0.1\n2026-01-03,Nitrite,3,0.1", "reading"),
        ("date,event,value\n2026-01-03,nitrate,10\n2026-01-03,water test,ammonia 4", "reading"),
        (
            "date,event,value\n2026-01-03,nitrate,10\n2026-01-03,ammonia spike,up to 4",
            "reading unread",
        ),
        ("date,event,value\n2026-01-03,nitrate,10\n2026-01-03,ammonia went up,4", "reading unread"),
        ("date,event,value\n2026-01-03,nitrate,10\n2026-01-03,4,ammonia", "unread"),
        ("Date,Nitrite (NO3)\n2026-01-03,4", "unread"),
        ("Date,Nitrate + nitrite\n2026-01-03,4", ""),
        ("Date,NO3,NH3\n2025-12-28,10,0\n2016-01-03,10,4", "unread"),
        ("Date,NO3,NH3\n2025-12-28,10,0\n2016-06-03,10,4", ""),
        ("Date,NO3,NH3,Notes\n2026-01-02,10,4,\n2026-01-03,5,0,tested tap water", "unread"),
        ("Date,NO3,NH3,Notes\n2026-01-02,5,0,tap water\n2026-01-03,10,0,", ""),
        ("Date,NO3,WC,Notes\n2026-01-03,10,30%,tap water", ""),
        ("Date,Sample,Ammonia,Nitrate\n2026-01-03,Tank,4,20\n2026-01-03,Tap,0,5", "unread"),
        ("Date,Source,Ammonia,Nitrate\n2026-01-02,RO,0,10\n2026-01-03,Tap,0,10", ""),
        ("date,event,value\n2026-01-03,nitrate,10\n2026-01-03,oxygen stone,added 2", ""),
        ("Date,Ammonia,Nitrate\nIdeal,0,<20\n2026-01-03,0,10\nTarget,0,<20", ""),
        (
            "Date,Parameter,Result,Units\n2026-01-03,Nitrate,2,mg N/L\n2026-01-03,pH,7.2,S.U.\n"
            "2026-01-03,Dissolved Oxygen,95,% sat",
            "",
        ),
    ],
)
def test_other_layouts(reasons, content, reason):
    assert reasons(f"{content}\n") == {"tank": reason}


def test_a_long_log_with_columns_of_readings_gives_each_test_once(nitrate, write):
    log = write(
        "Date,Type,Amount,Nitrate\n2026-01-01,Readings,,40\n2026-01-02,Water change,30%,20\n"
        "2026-01-03,Test,10,10\n"
    )
    assert nitrate("add", log, "tank", "5", "--date", "2026-01-04").status == 0
    assert [entry.text for entry in tank_of(log.read_text()).entries] == [
        "40", "20", "30%", "10", "5",
    ]  # fmt: skip
    assert "tank test 40" in nitrate("undo", log, "--line", 2).said


def test_the_estimates_in_our_own_output_are_no_tests(nitrate, write):
    log = write("date,event,value\n2026-01-01,tank test,20\n2026-01-02,water change,30%\n")
    assert len(tank_of(nitrate("filter", log, "--format", "csv").out).tests) == 1


def test_nitrate_after_dosing_is_a_test_before_the_change():
    tank = tank_of("date,NO3 after dosing,water change\n2026-01-03,10,30%\n")
    assert [entry.event for entry in tank.entries] == ["tank test", "water change"]


@pytest.mark.parametrize(
    ("earlier", "later", "reason"),
    [
        ("2026-01-02,10,0,4", "2026-01-03,10,0,", "reading"),
        ("2026-01-02,10,0,4", "2026-01-03,10,,0", ""),
        ("2025-12-20,10,0,4", "2026-01-03,10,0,", ""),
    ],
)
def test_a_second_ammonia_column_is_no_retest_for_a_week(reasons, earlier, later, reason):
    assert reasons(f"date,no3,Ammonia display,Ammonia QT\n{earlier}\n{later}\n") == {"tank": reason}


@pytest.mark.parametrize("header", ["Which tank?", "Fish tank", "Tank/Pond"])
def test_a_tank_column_by_a_longer_name(reasons, header):
    found = reasons(f"date,{header},ammonia,no3\n2026-01-02,Betta,4,10\n2026-01-03,Koi,0,10\n")
    assert found == {"Betta": "reading", "Koi": ""}


def test_a_round_of_sites_is_not_one_water(reasons):
    rows = "2026-01-03 06:00,North,1.2\n2026-01-03 06:10,South,7\n"
    assert reasons(f"date,Site name,DO\n{rows}") == {"tank": "unread"}


def test_dates_that_start_over_under_a_heading_are_another_table():
    top = "date,nitrate\nBetta,\n2026-01-01,10\n2026-01-09,80\nGoldfish,\n"
    (problem,) = contents_of(f"{top}2026-01-02,5\n2026-01-10,5\n").problems
    assert (problem.line, problem.what) == (5, '"Goldfish" starts another table.')
    assert not contents_of(f"{top}2026-01-08,5\n2026-01-20,5\n").problems


def test_the_newest_row_with_last_years_date_alerts(reasons):
    log = "date,nitrate,ammonia\n2025-12-13,10,0\n2025-12-23,10,0\n2025-01-03,10,4\n"
    assert reasons(log) == {"tank": "unread"}
    assert reasons(f"{log}2026-01-04,10,0\n") == {"tank": ""}


@pytest.mark.parametrize(
    ("earlier", "appended", "reason"),
    [
        ("kit,api", "limit,30", ""),
        ("water change,30%", "water change,30% every 7 days", ""),
        ("limit,30", "limit,phosphate 1", ""),
        ("kit,api", "note,bought the tank", ""),
        ("limit,30", "limit,20", "unread"),
        ("water change,30% every 7 days", "water change,stop", "unread"),
        ("kit,api", "water change,30%", "unread"),
        ("kit,api", "note,ammonia 4", "unread"),
        ("ammonia,0", "ammonia,4\n2026-01-04,water change,30%", "unread"),
        ("ammonia,0", "ammonia,4\n2026-01-04,ammonia,0", ""),
    ],
)
def test_last_years_date_alerts_only_where_it_undoes_its_row(reasons, earlier, appended, reason):
    log = f"date,event,value\n2025-12-20,{earlier}\n2025-12-30,nitrate,10\n2025-01-03,{appended}\n"
    assert reasons(log) == {"tank": reason}


def test_a_list_of_a_ponds_readings_needs_no_nitrate():
    rows = "2026-01-03,oxygen,6\n2026-01-03,temperature,28\n"
    assert not looks_like_logbook(table_of(f"date,parameter,value\n{rows}"))
    assert looks_like_logbook(table_of(f"date,event,value\n{rows}"))
    assert looks_like_logbook(table_of(f"date,parameter,value\n{rows}2026-01-03,nitrate,5\n"))


def test_add_speaks_only_of_its_own_tanks_kit(nitrate, write):
    log = write("date,tank,nitrate\n2026-01-01,betta,10\n2026-01-01,koi,10\n")
    said = nitrate("add", log, "tank", "20", "--tank", "betta", "--date", "2026-01-02").said
    assert "No kit is stated for betta," in said
    assert "koi" not in said


def test_an_exports_own_date_column_is_no_water_change():
    export = "entity_id,state,last_changed\nsensor.nitrate,10,2026-01-03T10:00:00Z\n"
    assert not any("Not read" in each for each in contents_of(export).notices)


@pytest.fixture
def in_manila(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "PHT-8")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be set")
@pytest.mark.parametrize(
    ("written", "local"),
    [
        ("2026-01-02T22:00:00.000Z", datetime(2026, 1, 3, 6)),
        ("1767391200", datetime(2026, 1, 3, 6)),
        ("2026-01-02T22:00+02:00", datetime(2026, 1, 2, 22)),
        ("2026-01-02T00:00:00Z", datetime(2026, 1, 2)),
    ],
)
def test_utc_becomes_local_time(in_manila, written, local):
    assert tank_of(f"date,nitrate\n{written},10\n").entries[0].when == local


def test_a_column_headed_tank_comes_before_a_longer_header(nitrate, write):
    text = "date,tank,fish tank label,nitrate\n2026-06-01,A,left,10\n2026-06-01,B,left,20\n"
    assert [row["tank"] for row in nitrate("filter", write(text), "--format", "csv").rows] == [
        "A",
        "B",
    ]
