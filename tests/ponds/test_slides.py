"""Steady slides towards a limit, in simulated and made-up ponds."""

from datetime import date, timedelta

import numpy as np
import pytest

from nitrate_cli import PondTable

DAY = date(2026, 12, 27)
CALM = [7, 7.1, 6.9, 7, 7.2, 6.8] * 4
SLIDE = [6.8, 6.4, 6, 5.6, 5.2, 4.8]


@pytest.fixture
def status(write):
    def of(name, levels, days_apart=1, afternoon=None, extra=(), risk=0.5, **limits):
        rows = []
        for back, level in enumerate(reversed(levels)):
            day = DAY - timedelta(back * days_apart)
            rows += [f"{day} 07:00,{level:.2f}"]
            rows += [f"{day} 16:00,{level + afternoon:.2f}"] if afternoon else []
        path = write("\n".join([f"date,{name}", *sorted(rows), *extra]))
        return PondTable(path, as_of=DAY + timedelta(len(extra)), **limits).status(risk=risk)[0]

    return of


@pytest.mark.parametrize("afternoon", [None, 3])
def test_oxygen_that_falls_after_calm_weeks_is_told_days_ahead(status, afternoon):
    found = status("oxygen", CALM + SLIDE, afternoon=afternoon)
    assert found.reasons == ("forecast",)
    assert "falling by about 0.4 a day since Tue 22 Dec, to a low of 4.8" in found.message
    assert "below the assumed minimum of 4 by Wed 30 Dec" in found.message
    assert "From Sun 27 Dec, feed less, aerate at night" in found.message
    assert not status("oxygen", CALM + SLIDE[:-2], afternoon=afternoon).alerts


@pytest.mark.parametrize(("name", "days_apart"), [("nitrite", 1), ("ammonia", 1), ("nitrite", 7)])
def test_a_rising_poison_is_told_before_it_is_past(status, name, days_apart):
    found = status(name, [0.2, 0.25, 0.15] * 6 + [0.3, 0.45, 0.6, 0.75, 0.9], days_apart)
    assert f"{name} rising" in [alert.brief for alert in found.alerts]


def test_a_stated_limit_is_watched_too(status):
    assert "pH falling" in status("pH", CALM + SLIDE[:5], min={"pH": 4.5}).alerts[0].brief


@pytest.mark.parametrize(
    "levels", [[*SLIDE, 6.5], [7] * 8 + [5.2] * 5, SLIDE[::-1]], ids=["over", "step", "rise"]
)
def test_what_is_no_slide(status, levels):
    assert "falling" not in status("oxygen", CALM + levels).message


@pytest.mark.parametrize(("hour", "goes_on"), [("16", True), ("07", False)])
def test_only_a_better_dawn_ends_a_slide(status, hour, goes_on):
    found = status("oxygen", CALM + SLIDE, afternoon=3, extra=[f"2026-12-28 {hour}:00,7.4"])
    assert ("falling" in found.message) == goes_on


def test_a_higher_risk_needs_a_surer_line(status):
    levels = [*CALM, 6.9, 6.3, 6.1, 5.5, 5.3, 4.9]
    assert status("oxygen", levels).alerts
    assert not status("oxygen", levels, risk=0.99).alerts


def test_noise_is_seldom_taken_for_a_slide(status):
    ponds = np.random.default_rng(0).normal(5, 0.3, (40, 14))
    assert sum("falling" in status("oxygen", levels).message for levels in ponds) <= 1
