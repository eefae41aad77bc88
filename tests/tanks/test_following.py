"""Advice that is followed for months must not run away, go round in circles or fall silent."""

from datetime import timedelta

import pytest

from nitrate_cli import Logbook
from tests.tanks.logs import TODAY, kept, log_text, status_of


@pytest.fixture
def status(tmp_path):
    return lambda *rows: status_of(tmp_path / "tank.csv", *rows)


def briefs(status):
    return [step.brief for step in status.steps]


def after(days):
    return TODAY + timedelta(days)


@pytest.mark.parametrize("ammonia", [0.25, 2])
def test_nitrite_is_watched_along_with_ammonia(status, ammonia):
    found = status((0, "tank test", 0), (0, "ammonia", ammonia), (0, "nitrite", 0))
    assert "Retest ammonia and nitrite" in found.message


def test_a_new_tank_is_watched_until_it_has_read_clear_for_a_week(status):
    first = [(9, "tank test", 0), (9, "ammonia", 0), (9, "nitrite", 0)]
    assert "retest" in briefs(status(*first))
    assert "retest" in briefs(status(*first, (4, "ammonia", 0.25), (0, "ammonia", 0)))
    assert "retest" not in briefs(status(*first, (2, "ammonia", 0), (2, "nitrite", 0)))


@pytest.mark.parametrize(("tap", "watched"), [(5, False), (10, True)])
def test_nitrate_shows_a_working_filter_unless_it_came_from_the_tap(status, tap, watched):
    found = status((0, "tap test", tap), (0, "tank test", 20), (0, "ammonia", 0))
    assert ("retest" in briefs(found)) == watched


def flushed(*readings):
    """It read 160 through nine days of changes, so its rate seems huge. Then, every three days:"""
    first = 9 + 3 * len(readings)
    rows = [(first, "kit", "api"), (first, "tap test", 5), (first, "largest change", "50%")]
    for ago in range(first, first - 10, -1):
        rows += [(ago, "tank test", "80 x2")] * ((first - ago) % 3 == 0)
        rows.append((ago, "water change", "25%"))
    for ago, reading in zip(range(first - 12, -1, -3), readings, strict=True):
        rows += [(ago, "tank test", reading), (ago, "water change", "50%")]
    return rows


def test_daily_changes_are_checked_every_three_days(status):
    found = status(*flushed(40))
    assert (found.change_on, found.next_test) == (after(1), after(3))
    assert "until a retest reads inside" not in found.message


def test_readings_inside_the_limit_slow_the_changes(status):
    found = status(*flushed(40, 20))
    assert found.change_on == after(3)
    assert found.next_test <= after(10)
    assert status(*flushed(40, 20, 20)).change_on == after(7)


def test_a_high_tank_has_its_tap_tested_again(status):
    high = [*kept(40), (0, "tank test", 80)]
    assert "Test the tap water on Mon 1 Jun" in status(*high).message
    assert "check the tap" not in briefs(status(*high, (0, "tap test", 5)))
    assert "check the tap" not in briefs(status(*high, (0, "source", "RO")))


def test_a_tank_that_nothing_holds_is_told_of_its_tap_and_its_change_day(status):
    found = status((56, "change day", "monday"), *kept(80, "50%", tap=20))
    assert "change water on other days too, use RO water, feed less" in found.message


def reef(ppm, reading):
    """Dosed by a pump, and tested and changed each week, until today's test."""
    rows = [(56, "kit", "hanna"), (56, "limit", "2 to 15"), (56, "dose", f"{ppm} ppm every day")]
    for ago in range(56, 0, -7):
        rows += [(ago, "tank test", reading), (ago, "water change", "24%")]
    return [*rows, (0, "tank test", reading)]


def overdosed(ago=0):
    rows = [(16, "kit", "hanna"), (16, "limit", "2 to 15"), (16, "dose", "1 ppm every day")]
    rows += [(16, "tank test", 4.4), (8, "tank test", 6.7), (0, "tank test", 10.6)]
    return [(days + ago, *rest) for days, *rest in rows]


def test_a_declared_dose_is_cut_rather_than_flushed_away(status):
    assert "Cut the regular dose to 0.5 ppm" in status(*overdosed()).message
    assert "stop dosing" in briefs(status(*reef(0.05, 14.5)))


@pytest.mark.parametrize(("rows", "then"), [(overdosed(), 0.9), (reef(0.1, 1.5), 0.12)])
def test_a_declared_dose_is_changed_once_between_tests(status, rows, then):
    assert "the regular dose to" in status(*rows).message
    changed = status(*rows, (0, "dose", f"{then} ppm every day"))
    assert "the regular dose to" not in changed.message
    assert changed.next_test == after(7)


def test_a_declared_dose_is_not_changed_on_an_old_test(status):
    found = status(*overdosed(ago=7), (7, "water change", "25%"))
    assert found.next_test == TODAY
    assert briefs(found).index("test") < briefs(found).index("cut the dose")


def test_a_declared_dose_is_not_stopped_on_a_guess(status):
    settings = [(4, "kit", "api"), (4, "limit", "10 to 30"), (4, "dose", "2 ppm every day")]
    found = status(*settings, (4, "tank test", 20))
    assert found.nitrate > 30
    assert "stop dosing" not in briefs(found)


def test_a_stopped_dose_is_started_again(status):
    rows = [row for row in reef(1, 12) if row[0] > 14] + [(14, "dose", "stop")]
    assert status(*rows).next_test == TODAY
    low = [*rows, (7, "tank test", 4), (0, "tank test", 1)]
    assert "can then start again: try 0.5 ppm" in status(*low).message
    assert "start again" not in status(*low, (0, "dose", "0.5 ppm")).message


def test_a_low_reading_does_not_wait_a_week_for_the_usual_dose(status):
    rows = [(30, "kit", "api"), (30, "limit", "10 to 30"), (30, "tap test", 0)]
    for ago in (22, 12, 2):
        rows += [(ago, "tank test", 5), (ago, "dose", "5 ppm")]
    assert status(*rows, (0, "tank test", 5)).dose_on == TODAY


def test_a_reef_that_was_just_changed_is_not_changed_again_before_a_trip(write):
    def away(*rows):
        return Logbook(write(log_text(*rows)), as_of=TODAY).plan(away=21)[0].away

    assert away(*reef(1, 14.5)).share == 0.25
    assert away(*reef(1, 14.5)[:-1], (1, "water change", "25%")).share == 0
    assert "dose, feed less or ask someone to change up to 25% once" in away(*reef(1, 14)).remedy
    assert "with RO water" in away(*kept(40, tap=40), (0, "tap test", 40)).remedy
