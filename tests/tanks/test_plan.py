import pytest
from nitrate_cli.tanks.plan import in_steps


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
    assert "Change 20% (10 gal) by Sat 20 Jun." in said


def test_a_smaller_risk_asks_for_more(plan):
    bold, careful = (plan("--risk", risk, "--format", "csv", rate_sd=2) for risk in ("40%", "0.02"))
    assert bold.numbers("change_percent")[1] < careful.numbers("change_percent")[1]


def test_a_large_change_is_split(plan):
    assert "Change 75% today, as 2 changes of 50%" in plan(nitrate=112).said
    assert [in_steps(share) for share in (0.5, 0.64, 0.9)] == [(1, 0.5), (2, 0.4), (4, 0.44)]


def test_high_tap_water_calls_for_a_blend(plan):
    # Half of the tank a week needs 50 (1 − s) + 14 ≤ 40.
    result = plan("--every", "7", tap=50)
    assert "unreachable" in result.said
    assert "A blend of 50% RO water would do, changing 47%" in result.said
    assert plan("--format", "json", tap=50).json[1]["change_percent"] is None
    assert plan("--format", "json", tap=50, settings=["source,ro"]).json[1]["change_percent"] == 18


def test_a_tank_that_plants_keep_low_is_left_alone(plan):
    assert plan("--format", "csv", tap=50, rate=-1, rate_sd=2).numbers("change_percent") == [0] * 3


def test_a_band_brings_a_dose(plan):
    # 20 ppm falling 1 a day is 11 on 10 June, and 4 a week later.
    said = plan("--limit", "10.2-30", rate=-7).said
    assert "No water change is needed" in said
    assert "Dose 6.5 ppm by Wed 10 Jun" in said


def test_an_assumed_limit_is_said(plan):
    assert "The limit is 40 ppm (assumed" in plan().said
    assert "40 ppm is assumed" in plan("--format", "csv").err
