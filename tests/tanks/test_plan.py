import pytest


@pytest.fixture
def plan(nitrate, write):
    """Plan for a tank whose state is known exactly."""

    def call(*options, settings=(), **state):
        rows = "".join(
            f"2026-06-01,{setting}\n" for setting in ("tank test,20", "kit,meter", *settings)
        )
        pins = dict.fromkeys(["q", "q_tap", "sigma_f", "nitrate_sd", "rate_sd", "tap_sd"], 0)
        pins |= {"nitrate": 20, "rate": 7, "tap": 5} | state
        known = [word for name, value in pins.items() for word in ("--set", f"{name}={value}")]
        path = write(f"date,event,value\n{rows}")
        return nitrate("plan", path, "--as-of", "2026-06-01", "--model", "basic", *known, *options)

    return call


def test_the_long_run_peak_is_tap_plus_build_up_over_share(plan):
    rows = plan("--format", "json", settings=["water height,40 cm", "volume,50 gal"]).json
    assert [(row["every_days"], row["change_percent"]) for row in rows] == [
        (3, 9),
        (7, 20),
        (14, 40),
    ]
    for row in rows:
        share, level = row["change_percent"] / 100, 0
        for _ in range(500):
            level += share * (5 - level) + row["every_days"]
        assert (
            row["peak"]
            == pytest.approx(5 + row["every_days"] / share)
            == pytest.approx(level, 1e-5)
        )
        assert (row["change_cm"], row["change_litres"]) == pytest.approx(
            (40 * share, 189.27 * share), 1e-4
        )


def test_the_next_step_is_the_last_safe_day(plan):
    # 20 ppm rising 1 a day is 39 on 20 June. To last a week, 39 − 34 f + 7 ≤ 39.5.
    said = plan("--limit", "39.5", settings=["volume,50 gal"]).said
    assert "Change 20% (10 gal) of the water on Sat 20 Jun." in said


def test_a_smaller_risk_asks_for_more(plan):
    bold, careful = (plan("--risk", risk, "--format", "csv", rate_sd=2) for risk in ("40%", "0.02"))
    assert bold.numbers("change_percent")[1] < careful.numbers("change_percent")[1]


def test_a_high_level_gets_a_dated_schedule(plan):
    # 112 comes to 58.5, and 59.5 a day later to 38 with 40%, which would not last the week.
    assert "Change 50% of the water on Mon 1 Jun, then 50% on Tue 2 Jun." in plan(nitrate=112).said


def test_habits_enter_the_routine(plan):
    habits = ["dose,2 ppm every day", "water change,1% every day"]
    row = plan("--every", "7", "--limit", "60", "--format", "json", settings=habits).json[0]
    level = 0
    for day in range(1, 3501):
        peak = level = level + 1 + 2
        level += 0.01 * (5 - level)
        level += row["change_percent"] / 100 * (5 - level) * (day % 7 == 0)
    assert 58 < peak <= 60.5
    assert row["peak"] == pytest.approx(peak, rel=0.01)


def test_high_tap_water_calls_for_a_blend(plan):
    # Half of the tank a week needs 50 (1 − s) + 14 ≤ 40.
    result = plan("--every", "7", tap=50)
    assert "change 47% with a blend of 50% RO water" in result.said
    assert plan("--format", "json", tap=50).json[1]["change_percent"] is None
    assert plan("--format", "json", tap=50, settings=["source,ro"]).json[1]["change_percent"] == 18


def test_a_tank_that_plants_keep_low_is_left_alone(plan):
    assert plan("--format", "csv", tap=50, rate=-1, rate_sd=2).numbers("change_percent") == [0] * 3


def test_a_band_brings_a_dose(plan):
    # 20 ppm falling 1 a day is 11 on 10 June, and 4 a week later.
    said = plan("--limit", "10.2-30", rate=-7).said
    assert "Nitrate calls for no change" in said
    assert "Dose 6.5 ppm on Wed 10 Jun" in said


def test_an_assumed_limit_is_said(plan):
    assert "the assumed limit of 40 ppm" in plan().said
    assert "40 ppm is assumed" in plan("--format", "csv").err
