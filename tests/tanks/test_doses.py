"""How advice sizes a dose, and raises or cuts a usual one."""

from datetime import timedelta

import pytest

from tests.tanks.logs import TODAY, status_of


@pytest.fixture
def dosed(tmp_path):
    def status(ppm, readings, *later, change="10%", band="10 to 30", kit="api"):
        """Dosed each Monday and Thursday, and tested and changed each Sunday until yesterday."""
        first = 7 * len(readings)
        rows = [(first, "kit", kit), (first, "limit", band), (first, "tap test", 0)]
        for ago, reading in zip(range(first, 0, -7), readings, strict=True):
            rows += [(ago, "dose", f"{ppm} ppm"), (ago - 3, "dose", f"{ppm} ppm")]
            rows += [(ago - 6, "tank test", reading), (ago - 6, "water change", change)]
        return status_of(tmp_path / "tank.csv", *rows, *later)

    return status


def test_a_raised_dose_stays_inside_the_band(dosed):
    found = dosed(11.5, [5, 5, 0, 0])
    assert 11.5 < found.dose_ppm <= 20
    assert found.nitrate + found.dose_ppm < 30


def test_a_first_reading_of_zero_is_dosed_no_further_than_the_middle_of_the_band(tmp_path):
    rows = [(0, "kit", "api"), (0, "limit", "10 to 30"), (0, "tap test", 0), (0, "tank test", 0)]
    assert status_of(tmp_path / "tank.csv", *rows).dose_ppm == 20


def test_a_tiny_usual_dose_is_raised_to_what_the_reading_lacks(dosed):
    assert dosed(1, [5, 5, 0, 0]).dose_ppm == 10


def test_a_dose_is_cut_sooner_than_water_is_changed_twice_in_a_week(dosed):
    found = dosed(12.5, [30, 30, 30, 30, 30, 30], change="50%", band="10 to 32", kit="meter")
    assert found.change_on == TODAY + timedelta(6)
    after = dosed(
        12.5, [30] * 6, (0, "dose", "12.5 ppm"), change="50%", band="10 to 32", kit="meter"
    )
    assert (after.dose_ppm or 0) < 12.5


def test_a_dose_does_not_undo_the_change_that_cleared_a_high_reading(dosed):
    found = dosed(12, [20, 20, 20, 20, 20, 40], change="50%")
    assert "reading" not in found.reasons
    assert found.dose_ppm == 9


def test_a_dosed_tank_is_tested_every_few_weeks(dosed):
    found = dosed(1, [10] * 12, band="5 to 80")
    assert found.next_test == TODAY + timedelta(23)
    assert "the dose still suits" in found.message
