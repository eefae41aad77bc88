from datetime import timedelta

import pytest

from nitrate_cli import Logbook
from tests.tanks.logs import TODAY, status_of


def steady(*taps, reading=20, idle=1):
    """Tested and changed each week until `idle` days ago, with these tap tests at the end."""
    rows = [(idle + 56, "kit", "api")]
    for ago in range(idle + 56, idle - 1, -7):
        rows += [(ago, "tank test", reading), (ago, "water change", "30%")]
    return rows + [(idle, "tap test", tap) for tap in taps]


def tap_retests(status):
    return [step for step in status.steps if step.brief == "check the tap"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "tank.csv"


@pytest.mark.parametrize("taps", [(20,), (40,), (160,), (5, 80)])
def test_one_high_tap_test_never_puts_off_the_next_thing_to_do(path, taps):
    status, without = status_of(path, *steady(*taps)), status_of(path, *steady(*taps[:-1]))
    (retest,) = tap_retests(status)
    assert retest.day <= without.change_on
    assert f"{taps[-1]} ppm on Sun 31 May" in retest.text
    assert min(status.next_test, status.change_on or status.next_test) <= without.change_on


@pytest.mark.parametrize("taps", [(), (5,), (40, 40), (80, 5)])
def test_a_tap_that_is_low_or_confirmed_needs_no_retest(path, taps):
    assert not tap_retests(status_of(path, *steady(*taps)))


def test_a_high_tap_is_no_matter_to_a_low_tank_or_to_ro_water(path):
    assert not tap_retests(status_of(path, *steady(40, reading=5)))
    assert not tap_retests(status_of(path, *steady(40), source="ro"))


def test_cron_speaks_when_the_tank_would_be_at_its_limit_but_for_one_tap_test(path):
    assert status_of(path, *steady(idle=52)).reasons == ("forecast",)
    status = status_of(path, *steady(20, idle=52))
    assert status.reasons == ("forecast",)
    assert "If one high tap test (20 ppm on Fri 10 Apr) was misread" in status.message
    assert len(Logbook(path).alerts(as_of=TODAY)) == 1
    assert not status_of(path, *steady(20, 20, idle=52)).alerts


def test_a_change_for_a_poison_waits_for_no_tap_test(path):
    status = status_of(path, *steady(40), (0, "ammonia", 2))
    assert status.change_on == TODAY
    assert not tap_retests(status)


def test_a_tank_that_only_ro_water_can_hold_is_told_so_before_it_is_over(path):
    rows = [(90, "kit", "api"), (90, "tap test", 5), *steady(idle=22)[1:]]
    rows += [(15, "tank test", 20), (10, "tap test", 80), (8, "tank test", 40)]
    status = status_of(path, *rows, (1, "tank test", 40), (0, "tap test", 80))
    assert status.change_on is None
    assert "only a blend with RO water can hold 40 ppm" in status.message
    assert status.next_test == TODAY + timedelta(13)
