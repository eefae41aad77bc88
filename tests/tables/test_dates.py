from datetime import date, datetime

import pytest

from nitrate_cli.tables.date_style import date_like
from nitrate_cli.tables.dates import DateOrder
from nitrate_cli.tables.order import oldest_first
from nitrate_cli.tables.timeline import read_timeline
from tests.building import table_of


def timeline(*dates, header="date", **options):
    rows = "".join(f"{text};{at}\n" for at, text in enumerate(dates))
    table = table_of(f"{header};n\n{rows}", **options)
    return read_timeline(table, [len(table.header.cells) - 1])


@pytest.mark.parametrize(
    "text",
    [
        "2026-04-19",
        "2026/4/19",
        "19/04/2026",
        "4/19/26",
        "19.4.26",
        "19-04-2026",
        "20260419",
        "46131",
        "19 April 2026",
        "April 19th, 2026",
        "19-Apr-26",
        "Sun, 19 Apr 2026",
        "19. April 2026",
        "19 de abril de 2026",
        "dimanche 19 avril 2026",
        "19 apr. 2026",
        "2026年4月19日",
    ],
)
def test_a_day_in_any_form(text):
    assert timeline(text).rows[0][:2] == (datetime(2026, 4, 19), False)


@pytest.mark.parametrize(
    "text",
    [
        "2026-04-19 18:30",
        "2026-04-19T18:30:00",
        "2026-04-19T18:30:00.000+02:00",
        "4/19/2026 6:30 PM",
        "19.04.2026, 18:30 Uhr",
        "46131.7708333333",
        "19/04/2026 18h30",
        "2026/04/19 6:30:00 PM EST",
        "Apr-19-18:30, 2026",
        "Sun Apr 19 18:30:00 CEST 2026",
        "Sun Apr 19 2026 18:30:00 GMT-0400 (Eastern Daylight Time)",
        "18:30 19/04/2026",
        "April 19, 2026 at 6:30 p.m.",
    ],
)
def test_a_time_in_the_date(text):
    assert timeline(text).rows[0][:2] == (datetime(2026, 4, 19, 18, 30), True)


@pytest.mark.parametrize(
    ("text", "hour", "minute"),
    [("12:15 am", 0, 15), ("12pm", 12, 0), ("18.30", 18, 30), ("0.25", 6, 0), ("0930", 9, 30)],
)
def test_a_time_column(text, hour, minute):
    found = timeline(f"2026-04-19;{text}", header="Datum;Uhrzeit")
    assert found.rows[0].when == datetime(2026, 4, 19, hour, minute)


@pytest.mark.parametrize(("day", "hour"), [("2026-04-19 16:00", 16), ("2026-04-19 00:00", 18)])
def test_a_shifts_name_gives_way_to_the_hour_beside_the_date(day, hour):
    found = timeline(f"{day};evening", header="date;shift")
    assert found.rows[0].when == datetime(2026, 4, 19, hour)


def test_offsets_give_true_gaps():
    rows = timeline("2026-03-29T01:30+01:00", "2026-03-29T03:30+02:00", "2026-03-29T02:30Z").rows
    assert [(row.when - rows[0].when).seconds for row in rows] == [0, 3600, 7200]


def test_one_date_settles_the_whole_column():
    assert timeline("3/4/26", "3/14/26").rows[0].when == datetime(2026, 3, 4)
    assert timeline("3/4/26", "14/4/26").rows[0].when == datetime(2026, 4, 3)
    assert timeline("3/4/26", date_order=DateOrder.MDY).rows[0].when == datetime(2026, 3, 4)


@pytest.mark.parametrize(
    ("dates", "option"), [(("3/4/26", "5/4/26"), "mdy"), (("26-03-14", "26-03-21"), "ymd")]
)
def test_an_open_order_is_never_guessed(dates, option):
    (problem,) = timeline(*dates).problems
    assert problem.line == 2
    assert f"--date-order {option}" in problem.remedy


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2026-02-30", "cannot be read"),
        ("soon", "cannot be read"),
        ("14 March", "has no year"),
        ("3/15/26", "is not day first"),
        ("2026-03-01 25:00", "the time"),
    ],
)
def test_a_bad_date_is_named_with_its_line(text, cause):
    (problem,) = timeline("13/3/26", "14/3/26", text).problems
    assert problem.line == 4
    assert cause in problem.what


@pytest.mark.parametrize(
    ("dates", "order"),
    [
        (["2026-01-02", "", "2026-01-05", "2026-01-03", "2026-01-06"], [0, 1, 3, 2, 4]),
        (["2026-01-05", "2026-01-05", "2026-01-02", ""], [3, 2, 1, 0]),
        (["2026-01-05", "2026-01-02", "2026-01-05", "2026-01-06", "2026-01-06"], [1, 0, 2, 3, 4]),
        (["2026-01-02 18:00", "2026-01-02 09:00"], [1, 0]),
        (["2026-01-02 18:00", "2026-01-02", "2026-01-02 09:00"], [0, 1, 2]),
    ],
)
def test_the_order_of_rows(dates, order):
    assert [int(row.row.cells[1]) for row in oldest_first(timeline(*dates).rows)] == order


@pytest.mark.parametrize(
    ("sample", "order", "written"),
    [
        ("2/24/24", "mdy", "3/7/26"),
        ("24.02.2024 19:05", "dmy", "07.03.2026"),
        ("20240224", "dmy", "20260307"),
        ("45346", "dmy", "46088"),
        ("Feb 4, 2024", "dmy", "Mar 7, 2026"),
        ("4. Februar 2024", "dmy", "7. März 2026"),
        ("04-FEB-24", "mdy", "07-MAR-26"),
        ("Sat 24th Feb 2024", "dmy", "2026-03-07"),
    ],
)
def test_a_new_date_follows_the_column(sample, order, written):
    assert date_like([sample], DateOrder(order), date(2026, 3, 7)) == written
