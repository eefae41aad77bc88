"""Probes that have died, and readings that rightly repeat, in simulated ponds."""

from datetime import datetime, timedelta

import numpy as np
import pytest

from nitrate_cli import PondTable

NOW = datetime(2027, 1, 4, 18)


def cycle(mean, swing, rows=96, a_day=24, decimals=1):
    noise = np.random.default_rng(0).normal(0, swing / 5, rows)
    wave = np.sin(2 * np.pi * np.arange(rows) / a_day - 0.5)
    return list((mean + swing * wave + noise).round(decimals))


@pytest.fixture
def pond(write):
    def with_columns(hours_apart, **columns):
        rows = list(zip(*columns.values(), strict=True))
        first = NOW - timedelta(hours=hours_apart * (len(rows) - 1))
        lines = [
            ",".join(map(str, [first + timedelta(hours=hours_apart * at), *row]))
            for at, row in enumerate(rows)
        ]
        return PondTable(write("\n".join([f"date,{','.join(columns)}", *lines])), clock=lambda: NOW)

    return with_columns


def briefs(table):
    return [alert.brief for alert in table.status()[0].alerts]


@pytest.mark.parametrize(
    ("hours_apart", "oxygen", "is_stuck"),
    [
        (1, cycle(8, 2) + [7.0] * 8, True),
        (1, cycle(8, 2) + [7.0] * 5, False),
        (0.25, cycle(8, 2, a_day=96) + [7.0] * 12, False),
        (1, [7.0] * 72, True),
        (1, cycle(8, 2) + [7.0, 7.01, 6.99] * 4, True),
        (0.1, list(np.linspace(8, 6, 200).round(2)), False),
        (1, [7.0] * 72 + [6.2] + [7.0] * 8, True),
        (1, ([8] * 10 + [7] * 14) * 4 + [7] * 10, False),
        (12, cycle(8, 2, 20, 2) + [7.0] * 5, True),
        (12, cycle(8, 2, 20, 2) + [7.0] * 3, False),
        (24, [7, 8, 7.5, 7.1, 8, 7, 6.5] + [8] * 30, False),
        (24, [8] * 30, False),
    ],
)
def test_oxygen_that_stops_moving(pond, hours_apart, oxygen, is_stuck):
    assert briefs(pond(hours_apart, oxygen=oxygen)) == ["oxygen stuck"] * is_stuck


def test_a_dead_probe_is_said_aloud_and_gives_no_forecast(pond, nitrate):
    table = pond(1, oxygen=cycle(8, 2, 48) + [7.0] * 48, pH=cycle(7.5, 0.3))
    result = nitrate("status", table.path, "--alert", "--as-of", NOW.date())
    assert result.status == 3
    assert "oxygen was not checked: it has stayed at 7 since Sat 2 Jan 19:00" in result.said
    assert "coming low" not in result.said
    ahead = table.forecast()
    assert set(ahead.to_pandas().variable) == {"pH"}
    assert ahead.notices == ["Stuck at one value, and so not forecast: oxygen."]


def test_a_mended_probes_flat_days_do_not_hide_the_next_dawn(pond):
    oxygen = cycle(8, 2, 240)
    sound = pond(1, oxygen=oxygen).forecast()[0].glances[0].lowest
    oxygen[-75:-3] = [8.0] * 72
    mended = pond(1, oxygen=oxygen).forecast()[0].glances[0].lowest
    assert mended.value == pytest.approx(sound.value, abs=0.5)


def test_low_oxygen_is_not_explained_away_as_a_stuck_probe(pond):
    assert briefs(pond(1, oxygen=cycle(8, 2) + [2.0] * 12)) == ["oxygen 2", "oxygen stuck"]
    assert "oxygen stuck" not in briefs(pond(1, oxygen=cycle(8, 2) + [0.1] * 12))


@pytest.mark.parametrize("hours_apart", [12, 24, 168])
def test_a_kit_may_repeat_for_ever(pond, hours_apart):
    kit = {"ammonia": [0, 0.5, 0.25, 0] * 3 + [0.5] * 40, "pH": [7, 7.5, 7.2] * 4 + [7.5] * 40}
    assert not briefs(pond(hours_apart, **kit, nitrite=[0] * 52, temperature=[20] * 52))


@pytest.mark.parametrize(("total", "expected"), [(0.6, ["pH stuck"]), (0.1, [])])
def test_a_dead_ph_probe_matters_where_there_is_ammonia(pond, total, expected):
    ammonia, ph = cycle(total, 0.05, decimals=2), cycle(7.2, 0.2, 66, decimals=2) + [7.21] * 30
    assert briefs(pond(1, ammonia=ammonia, pH=ph, temperature=[26] * 96)) == expected


@pytest.mark.parametrize(("fading", "expected"), [([], ["nitrite stuck"]), ([0.1, 0.03, 0.01], [])])
def test_a_poison_may_fade_to_zero_but_not_drop_dead(pond, fading, expected):
    nitrite = cycle(0.3, 0.1, decimals=2) + fading + [0] * 30
    assert briefs(pond(1, nitrite=nitrite)) == expected


def test_a_kits_readings_may_be_copied_down_a_sensors_rows(pond):
    nitrite = [0.25] * 24 + [0] * 24 + [0.5] * 24 + [0.25] * 168
    assert not briefs(pond(1, oxygen=cycle(8, 2, 240), nitrite=nitrite))
