"""Advice that a keeper can follow."""

import math
import re
from datetime import date, datetime, time, timedelta

import pytest

from nitrate_cli import Logbook
from tests.tanks.logs import API, TODAY, kept, log_text, status_of

LAST = date(2027, 1, 4)


@pytest.fixture
def status(tmp_path):
    return lambda *rows, **options: status_of(tmp_path / "tank.csv", *rows, **options)


@pytest.fixture
def case(cases):
    return lambda name, **options: Logbook(cases / f"{name}.csv", as_of=LAST, **options)


def test_doses_logged_by_hand_are_carried_forward(case):
    (plan,) = case("advice/dosed").plan()
    assert (plan.routines[1].share or 0.5) >= 0.45
    assert "dose 10 ppm every Mon, Wed and Fri, as logged lately" in plan.status.message
    (band,) = case("advice/dosed-band").status()
    assert band.change_on <= LAST + timedelta(weeks=3)
    assert (band.dose_on, band.dose_ppm) == (date(2027, 1, 6), 7.5)


def test_a_dose_can_be_tried_or_stopped(case):
    log = case("advice/dosed")
    usual, halved, stopped = (log.forecast(2, dose=d).to_pandas().nitrate for d in (None, 5, 0))
    assert [usual[2] - stopped[2], halved[2] - stopped[2]] == pytest.approx([10, 5], abs=0.1)


def test_a_reef_comes_down_by_the_week(case):
    (found,) = case("advice/reef", kit="hanna", limit="2-15").status()
    assert (found.change_on, found.change_percent) == (LAST, 25)
    assert "on Mon 11 Jan" in found.steps[0].text
    assert re.search("under your limit of 15 ppm by Mon (11|18) Jan", found.message)
    assert "RO water, with no nitrate" in found.message


@pytest.mark.parametrize("name", ["old-tank", "old-tank-off-chart"])
def test_an_old_acid_tank_comes_down_gently(case, name):
    (plan,) = case(f"advice/{name}").plan()
    assert plan.status.change_percent == 15
    assert plan.status.next_test <= LAST + timedelta(3)
    assert "15% each day" in plan.status.message
    assert "may not hold" not in " ".join(plan.remarks)
    assert ("Dilute" in plan.status.message) or name == "old-tank"


def test_a_holiday(nitrate, case, cases):
    log = case("advice/holiday")
    assert log.plan(every=21)[0].status.change_percent >= log.plan(every=7)[0].status.change_percent
    away = log.plan(away=21)[0].away
    tried = log.forecast(21, change="60%", on=LAST).to_pandas()
    assert (away.share, away.peak[0]) == pytest.approx((0.6, tried.nitrate.max()))
    said = nitrate("plan", cases / "advice/holiday.csv", "--away", 21, "--as-of", LAST).said
    assert "change 60% (120 L)" in said
    assert "may not be enough" in said


def test_no_change_is_advised_where_the_tap_is_worse(case):
    (found,) = case("advice/tap-is-worse").status()
    assert found.change_on is None
    assert "other reasons too" in found.message


def test_no_more_is_said_than_the_log_supports(nitrate, case, cases):
    off = nitrate("forecast", cases / "model/off-chart.csv", "--as-of", LAST).said
    assert "Nitrate is over 160 ppm" in off
    assert "Dilute the sample" in off
    assert "is about" not in off
    assert "not known yet" in case("model/minutes").status()[0].summary
    (low,) = case("model/low-meter").status()
    assert (low.alerts, low.level[:4]) == ((), "0.01")


NEGLECTED = [(60, "kit", "api"), (60, "tap test", 5), (0, "tank test", 80)]
BUSY = [*kept(40, "25%"), (1, "tank test", 80), (0, "tank test", 80)]


@pytest.mark.parametrize(
    ("rows", "most"),
    [
        (BUSY, 50),
        ([*BUSY, (0, "largest change", "30%")], 30),
        ([*BUSY, (0, "water change", "20%")], 30),
        ([*BUSY, (0, "water change", "10% every day")], 40),
        ([*BUSY, (0, "salinity", 35)], 25),
        ([*BUSY, (0, "ph", 6)], 50),
        ([*kept(80, "70%"), (0, "tank test", 160)], 70),
        (NEGLECTED, 25),
        ([(50, "water change", "80%"), (43, "water change", "80%"), *NEGLECTED], 25),
        ([*NEGLECTED, (0, "largest change", "40%")], 40),
        ([*NEGLECTED, (0, "kh", 1)], 15),
        ([*NEGLECTED, (0, "kh", 1), (0, "largest change", "40%")], 15),
        ([*NEGLECTED, (0, "kh", 1), (0, "largest change", "10%")], 10),
        ([*kept(10), (0, "ammonia", 2)], 50),
        ([(0, "tank test", 10), (0, "ammonia", 2), (0, "ph", 6)], 15),
    ],
)
def test_the_most_in_a_day(status, rows, most):
    found = status(*rows)
    assert (found.change_on, found.change_percent) == (TODAY, most)


def test_following_the_advice_does_not_end_neglect(status):
    followed = [(ago, "water change", "15%") for ago in (3, 2, 1)]
    rows = [(60, "tap test", 5), (3, "tank test", 160), (3, "ph", 6), *followed]
    assert status(*rows).change_percent == 15
    assert status(*rows, (0, "ph", 7.2)).change_percent == 25


def test_the_change_day_waits_for_nitrate_but_not_for_ammonia(status):
    rows = [*BUSY, (0, "change day", "thursday")]
    assert status(*rows).change_on == TODAY + timedelta(3)
    assert status(*rows, (0, "ammonia", 2)).change_on == TODAY


def test_an_untested_tap_is_owned_up_to(status):
    assert "test your tap water" in status(*(r for r in BUSY if r[1] != "tap test")).message
    assert "test your tap water" not in status(*BUSY).message


def test_a_dose_is_advised_in_the_keepers_unit(status):
    settings = [(56, "volume", "100 L"), (56, "limit", "10 to 30"), (56, "fertiliser", "KNO3")]
    found = status(*settings, *kept(5, "10%", tap=0), (0, "tank test", 5))
    assert found.dose_on == TODAY
    assert f"Dose {found.dose_ppm / 6.13:.2g} g KNO3" in found.message


def test_a_habit_equals_its_occurrences_logged_by_hand(write):
    tests = [(ago, "tank test", 20) for ago in (21, 14, 7)]
    daily = [(ago, "water change", "2%") for ago in range(21, -1, -1)]
    by_hand = Logbook(write(log_text(*sorted(tests + daily, key=lambda r: -r[0])), "hand.csv"))
    declared = Logbook(write(log_text(tests[0], (21, "water change", "2% every day"), *tests[1:])))
    tried = by_hand.forecast(10, TODAY, change="2%", every=1).to_pandas().nitrate
    assert list(declared.forecast(10, TODAY).to_pandas().nitrate) == pytest.approx(list(tried))


def test_a_settled_tank_is_tested_seldom_and_a_new_one_soon(status):
    assert status(*kept(10, weeks=20), (0, "tank test", 10)).next_test > TODAY + timedelta(14)
    assert status((0, "tank test", 10)).next_test == TODAY + timedelta(7)
    restocked = status(*kept(10, weeks=20), (0, "tank test", 10), (0, "stock change", "6 barbs"))
    assert restocked.next_test == TODAY + timedelta(7)


def test_a_change_before_an_ammonia_reading_does_not_count_against_it(status):
    found = status(*kept(10), (0, "water change", "50%"), (0, "ammonia", 0.5))
    assert (found.change_on, found.change_percent) == (TODAY + timedelta(1), 50)


def test_a_lone_total_does_not_clear_free_ammonia(status):
    first = [(1, "limit", "ammonia 2"), (1, "ammonia", 1), (1, "ph", 8.3), (1, "temperature", 26)]
    assert "Free ammonia read 0.22" in status(*kept(10), *first, (0, "ammonia", 2)).message
    assert not status(*kept(10), *first, (0, "ammonia", 0)).alerts


def test_a_habit_that_leaves_no_room_brings_no_false_comfort(status):
    habit = [(9, "change day", "sunday"), (9, "water change", "50% every sunday")]
    found = status(*kept(40)[:-2], *habit, (1, "tank test", 80), (0, "tank test", 80))
    assert "already change as much as is safe" in found.message


def test_what_is_dated_ahead_has_not_happened(write):
    rows = [*BUSY, (0, "ammonia", 4), (-1, "tap test", 5), (-2, "water change", "10%")]
    noon = datetime.combine(TODAY, time(12))
    (found,) = Logbook(write(log_text(*rows)), clock=lambda: noon).status()
    assert (found.change_on, found.change_percent) == (TODAY, 40)
    write(log_text(*BUSY, (-2, "water change", "70%")))
    assert "reading" in Logbook(found.file, clock=lambda: noon).status()[0].reasons


def test_a_new_tank_that_shows_ammonia_is_watched(status):
    assert status((0, "tank test", 0), (0, "ammonia", 0.25)).next_test == TODAY + timedelta(2)
    assert status(*kept(10), (0, "ammonia", 0.25)).next_test > TODAY + timedelta(2)


def test_a_first_test_in_the_middle_of_its_band_calls_for_nothing_yet(status):
    assert status((0, "limit", "10 to 30"), (0, "kit", "api"), (0, "tank test", 20)).state == "fine"


@pytest.mark.parametrize("uptake", [5, 12, 25])
def test_a_simulated_planted_tank_that_is_dosed_as_told_stays_in_its_band(tmp_path, uptake):
    rows = [(0, "kit", "api"), (0, "limit", "10 to 30"), (0, "tap test", 5)]
    log, level, levels, changed = Logbook(tmp_path / "tank.csv"), 20, [], 0
    for day in range(100):
        today = TODAY + timedelta(day)
        log.path.write_text(log_text(*rows))
        if log.status(today)[0].next_test == today:
            swatch = min(API, key=lambda label: abs(math.log((label + 1) / (level + 1))))
            rows.append((-day, "tank test", swatch))
            log.path.write_text(log_text(*rows))
        (found,) = log.status(today)
        if found.change_on == today:
            level += found.change_percent / 100 * (5 - level)
            changed += found.change_percent
            rows.append((-day, "water change", f"{found.change_percent:g}%"))
        ppm = found.dose_ppm if found.dose_on == today else 0
        if ppm := 5 * (day % 7 in (0, 2, 4)) if day < 14 else ppm:
            level += ppm
            rows.append((-day, "dose", f"{ppm:g} ppm"))
        levels.append(level)
        level = max(level - uptake / 7, 0)
    assert sum(not 7 <= each <= 33 for each in levels[21:]) < 12
    assert changed / 100 * 7 < 60


def test_nitrate_noted_over_the_limit_is_retested_at_once_and_not_dosed(tmp_path):
    path = tmp_path / "tank.csv"
    rows = [(60, "limit", "10 to 30"), *kept(reading=5, tap=0)]
    assert status_of(path, *rows).dose_on
    status = status_of(path, *rows, (1, "note", "nitrate 80"))
    assert (status.reasons[0], status.next_test, status.dose_on) == ("reading", TODAY, None)
