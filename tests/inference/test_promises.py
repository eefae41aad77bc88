"""What the default model promises of any log: scale, smoothness and resuming."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nitrate_cli.inference.filter import Flag, rate_is_known, run_filter
from nitrate_cli.model.actions import Change
from nitrate_cli.model.belief import NITRATE, RATE
from nitrate_cli.model.parameters import Model
from nitrate_cli.tanks.track import bank_for, follow
from tests.building import entry, reading, tank_of, weekly
from tests.simulated import API_CHART, Keeper


def track_of(text):
    return follow(tank_of(text), Model(), 0.9)


def scaled(log, factor):
    lines = log.splitlines()
    for at, line in enumerate(lines[1:], 1):
        day, event, value = line.split(",")
        if event in ("kit", "tank test", "tap test", "dose") and value != "meter":
            value = " ".join(f"{factor * float(number):.7f}" for number in value.split())
        lines[at] = f"{day},{event},{value}"
    return "\n".join(lines)


@pytest.mark.parametrize("chart", [API_CHART, ()])
@pytest.mark.parametrize("factor", [0.01, 7])
def test_scaling_a_log_and_its_chart_scales_the_answer(chart, factor):
    log = Keeper(chart).logbook(100, seed=5) + (
        "2026-12-28,dose,5\n2026-12-29,stock change,fish\n2026-12-30,top-up,10%\n"
        "2026-12-31,tank test,160\n2027-01-01,tap test,40\n2027-01-02,tank test,160\n"
    )
    plain, other = track_of(log), track_of(scaled(log, factor))
    assert Flag.JUMP in plain.flags
    assert other.flags == plain.flags
    for part in ("nitrate", "rate", "tap"):
        assert_allclose(np.array(getattr(other, part)) / factor, getattr(plain, part), 1e-4, 1e-4)


def test_a_change_of_61_percent_is_much_like_one_of_60():
    def after(percent):
        extra = f"2026-06-01,water change,{percent}%\n2026-06-08,tank test,40\n"
        track = track_of(weekly(40, extra=extra))
        return np.array([track.nitrate, track.rate])[..., -2:]

    answers = np.array([after(percent) for percent in range(1, 100, 2)])
    assert abs(np.diff(answers, axis=0)).max() < 2.5


def test_no_reading_sits_on_an_edge():
    """As a meter's reading rises from the usual to a jump, and the next one agrees with it."""

    def moments(value):
        tank = tank_of(weekly(*[9, 11] * 4, value, value, kit="meter"))
        steps = list(run_filter(tank.entries, bank_for(tank, Model())))
        return [step.after.mixture.marginal(NITRATE).moments() for step in steps[-2:]]

    answers = np.array([moments(round(value, 1)) for value in np.arange(10, 25, 0.1)])
    assert abs(np.diff(answers, axis=0)).max() < 0.4


@pytest.mark.parametrize("name", ["adaptive", "basic"])
def test_a_run_resumes_from_any_entry(name):
    extra = "2026-06-01,dose,5\n2026-06-02,water change,30%\n2026-06-03,tap test,5\n"
    tank = tank_of(weekly(10, 10, 10, 160, extra=extra + "2026-06-04,tank test,160\n"))
    bank = bank_for(tank, Model(name))
    whole = list(run_filter(tank.entries, bank))
    for at, step in enumerate(whole[:-1], 1):
        *_, resumed = run_filter(tank.entries[at:], bank, step.after)
        assert (resumed.chance, resumed.flag) == (whole[-1].chance, whole[-1].flag)
        assert np.array_equal(resumed.after.belief.cov, whole[-1].after.belief.cov)
        assert np.array_equal(resumed.after.mixture.weights, whole[-1].after.mixture.weights)


@pytest.mark.parametrize(
    ("days", "value", "known"),
    [
        ([0], "20", False),
        ([0, 0.01, 0.02], "20", False),
        ([0, 7], "20", False),
        ([0, 7, 14], "20", True),
        ([0, 21], "20", True),
        ([0, 7, 14, 21], ">160", False),
    ],
)
def test_the_rate_is_known_once_tests_are_spread_in_time(days, value, known):
    entries = [entry(day, reading(value, "api")) for day in days]
    entries += [entry(50, Change(0.3)), entry(60, reading("5", "api", of_tap=True))]
    assert rate_is_known(entries) is known


@pytest.fixture
def case(cases):
    return lambda name: track_of((cases / name).read_text())


def test_the_second_of_three_highs_is_believed_and_so_is_its_rate(case):
    track = case("model/three-highs.csv")
    assert track.flags[-6::2] == [Flag.SUSPECT, Flag.JUMP, Flag.NONE]
    assert min(track.nitrate.value[[-4, -2]]) > 113
    assert min(track.rate.value[-4:]) > 60


def test_readings_off_the_chart_keep_the_range_above_its_top(case):
    assert 160 < case("model/off-chart.csv").nitrate.low[-1] < 250


def test_tests_minutes_apart_leave_the_rate_as_it_was(case):
    track = case("model/minutes.csv")
    assert not rate_is_known(track.entries)
    assert track.rate.sd[-1] > 0.9 * track.rate.sd[1]


def test_a_low_meter_keeps_its_scale(case):
    track = case("model/low-meter.csv")
    assert track.nitrate.at(-1) == pytest.approx((0.01,) * 3, rel=0.2)
    assert track.rate.high[-1] < 0.001


@pytest.mark.parametrize(("name", "rate"), [("dosed", -10), ("dosed-band", -12.5)])
def test_a_dosed_tank_has_a_negative_net_rate(cases, name, rate):
    tank = tank_of((cases / "advice" / f"{name}.csv").read_text())
    tests = [step for step in run_filter(tank.entries, bank_for(tank, Model())) if step.chance]
    assert tests[-1].after.mixture.marginal(RATE).quantile(0.5) == pytest.approx(rate, abs=3.5)
