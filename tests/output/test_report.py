import html
import io
import re
from datetime import date, datetime, timedelta

import pytest

from nitrate_cli import Logbook
from nitrate_cli.api.overview import tank_overview
from nitrate_cli.output.pages.chart import Chart, Reading
from nitrate_cli.output.pages.tank import tank_page
from tests.building import weekly

DAY = date(2026, 6, 1)


@pytest.fixture
def report(nitrate, tmp_path):
    """The outcome, and the page's words."""

    def make(*arguments, as_of=DAY):
        page = tmp_path / "page.html"
        outcome = nitrate("report", *arguments, "--as-of", as_of, "--output", page)
        body = page.read_text("utf-8").partition("<body>")[2] if page.exists() else ""
        return outcome, " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())

    return make


def nitrate_chart(write, *readings):
    page = tank_page(tank_overview(Logbook(write(weekly(*readings)), as_of=DAY), "tank"))
    return page.sections[0].blocks[0]


def test_the_urgent_one_of_many_tanks_leads_and_no_day_is_called_today(report, write):
    tanks = "".join(f"{DAY},<i>槽{number},tank test,5\n" for number in range(14))
    outcome, said = report(write(f"date,tank,event,value\n{tanks}{DAY},<i>槽9,ammonia,2\n"))
    assert (outcome.status, outcome.said) == (0, "")
    assert said.index("<i>槽9") < said.index("<i>槽0")
    assert all(said.count(f"<i>槽{number} ") >= 2 for number in range(14))
    assert ("Mon 1 Jun 2026" in said, "today" in said.lower()) == (True, False)


def test_what_cannot_be_read_is_said_on_the_page_and_aloud(report, write):
    outcome, said = report(
        write(weekly(10, 20, extra=f"{DAY},water change,7\n")), write("?", "b.csv")
    )
    assert outcome.status == 1
    assert all(text in outcome.err and text in said for text in ("has no unit", "b.csv"))


@pytest.mark.parametrize("options", [["--tank", "nobody"], ["--sheet", "2", "--kit", "?"]])
def test_no_page_is_written_when_there_is_nothing_to_show(report, write, options):
    outcome, said = report(write(weekly(10)), *options)
    assert (outcome.status > 0, said) == (True, "")


def test_standard_input_and_the_options_of_a_logbook(report, monkeypatch):
    log = weekly(10, 20, 20, 20, 20, extra="2026-06-02,tank test,160\n")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(log.encode())))
    options = [
        "--limit",
        "33",
        "--days",
        "3",
        "--interval",
        "0.5",
        "--model",
        "basic",
        "--seed",
        "1",
    ]
    outcome, said = report("-", *options)
    assert outcome.status == 0
    assert all(text in said for text in ("33 ppm", "50% range", "Thu 4 Jun"))
    assert "160" not in said


def test_a_pond_shows_its_coming_low_and_heeds_the_risk(report, samples):
    said, wary = (
        report(samples / "pond.csv", "--max", "Water=29", *risk, as_of="2026-12-28")[1]
        for risk in ([], ["--risk", "0.02"])
    )
    assert re.search(r"Oxygen \(mg/L\) [\d.]+ forecast for Mon 28 Dec 07:00 The coming low", said)
    assert ["Water (°C) is at risk" in each for each in (said, wary)] == [False, True]


def test_a_day_whose_dawn_has_passed_is_given_no_low(report, write):
    rows = (f"2026-05-{day} {at}\n" for day in range(20, 31) for at in ("06:00,5", "16:00,9"))
    said = report(write(f"date,oxygen\n{''.join(rows)}2026-05-31 06:00,5\n"), as_of="2026-05-31")[1]
    assert re.search(r"Date Low 90% range At Mon 1 Jun 5", said)


def test_a_pond_that_is_never_measured_at_dawn_is_told_so(report, write):
    rows = (f"2026-05-{day} {at}\n" for day in range(20, 32) for at in ("11:00,7", "16:00,9"))
    assert "lower at dawn" in report(write(f"date,oxygen\n{''.join(rows)}"))[1]


def test_a_short_pond_and_an_old_reading_are_shown_with_their_dates(report, write):
    rows = "".join(f"2026-05-{day} 06:00,north,6,\n" for day in range(20, 32))
    short = "2026-04-02 06:00,north,6,7.7\n2026-05-31 06:00,south,5.5,\n"
    said = report(write(f"date,pond,oxygen,pH\n{short}{rows}"))[1]
    assert "7.7 Thu 2 Apr 06:00 too few to forecast" in said
    assert "5.5 Sun 31 May 06:00 too few to forecast" in said


def test_a_long_untested_tank_has_its_tests_but_no_estimate(report, write):
    said = report(write(weekly(10, 20, 20)), as_of="2026-12-01")[1]
    assert "tests from Mon 18 May 2026 to Mon 1 Jun 2026" in said
    assert "estimate" not in said


def test_only_a_check_that_fires_is_mentioned(report, write):
    def daily(*readings):
        days = (DAY - timedelta(back) for back in reversed(range(len(readings))))
        return write("date,nitrate\n" + "".join(map("{},{}\n".format, days, readings)))

    options = ["--model", "basic", "--kit", "meter"]
    steady = report(daily(*[19, 21, 20, 22, 18] * 6), *options)[1]
    erratic = report(daily(*[5, 35, 10, 30, 20] * 6), *options)[1]
    assert ["tests jump about" in said for said in (steady, erratic)] == [False, True]


def test_a_chart_draws_no_more_than_the_log_supports(write):
    known = nitrate_chart(write, 10, 10, 10, 20, 20, 20, 20, 20)
    assert known.band.times[-1] == known.now + timedelta(14)
    new = nitrate_chart(write, 10, 20)
    assert new.band.times[-1] == new.now
    assert nitrate_chart(write, 80, 160, ">160").band is None
    doubted = nitrate_chart(write, 5, 5, 5, 5, 5, 5, 80)
    assert doubted.readings[-1].doubted
    assert doubted.band is None or min(doubted.band.value) > 40


@pytest.mark.parametrize("values", [(0, 0), (7.2, 7.2), (0.001, 0.004), (-3, 12), (1280, 1350)])
def test_a_charts_axis_encloses_its_readings(values):
    now = datetime(2026, 6, 1)
    readings = [Reading.exact(now - timedelta(back), value) for back, value in enumerate(values)]
    chart = Chart("", "", readings, now)
    assert chart.levels[0] <= min(values) <= max(values) < chart.levels[-1]
    assert 2 <= len(chart.levels) <= 7
    assert (chart.y(chart.levels[0]), chart.y(chart.levels[-1])) == (100, 0)
    assert 0 < chart.x(readings[1].when) < chart.x(now) < 100
