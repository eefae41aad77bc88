import io
import subprocess
import sys
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from nitrate_cli import PondTable
from tests.simulated import LAST_DAY, pond_table

ON_THE_DAY = ["--as-of", str(LAST_DAY)]


@pytest.mark.parametrize("model", ["state-space", "forest", "linear", "network"])
def test_a_week_ahead_at_the_usual_hours(nitrate, write, model):
    lines = pond_table(74, seed=5).splitlines()
    result = nitrate(
        "pond",
        "forecast",
        write("\n".join(lines[:61])),
        "--model",
        model,
        "--as-of",
        LAST_DAY - timedelta(7),
        "--format",
        "csv",
    )
    ahead = pd.read_csv(io.StringIO(result.out))
    truth = pd.read_csv(io.StringIO("\n".join(lines)), index_col="date")[60:].stack()
    assert list(zip(ahead.date, ahead.variable, strict=True)) == list(truth.index)
    assert ahead.value.between(ahead.low, ahead.high).all()
    assert pd.Series(truth.to_numpy()).between(ahead.low, ahead.high).mean() > 0.65


def test_weekly_rows_are_forecast_weekly(nitrate, write):
    rows = "".join(f"{date(2026, 1, 5) + timedelta(weeks=n)},{7 + n % 3 / 10}\n" for n in range(12))
    result = nitrate(
        "pond", "forecast", write(f"date,pH\n{rows}"), "--days", "14", "--format", "csv"
    )
    assert [row["date"] for row in result.rows] == ["2026-03-30", "2026-04-06"]


def alert(nitrate, path, *options):
    return nitrate("pond", "forecast", path, "--alert", *options)


@pytest.mark.parametrize("rows", [2, 200])
def test_a_measured_crash_alerts_whatever_the_average_and_the_model_say(nitrate, write, rows):
    end = datetime(2026, 12, 27, 5, 45)
    lines = [
        f"{end - timedelta(minutes=15 * back)},{8 if back else 2}" for back in reversed(range(rows))
    ]
    result = alert(
        nitrate,
        write("\n".join(["time stamp,DO", *lines])),
        "--min",
        "DO=4",
        "--every",
        "1h",
        *ON_THE_DAY,
    )
    assert result.status == 3
    assert "DO measured 2" in result.said


@pytest.fixture
def linked(write):
    """`double` follows `driver`, and `noise` follows nothing."""
    rng = np.random.default_rng(0)
    driver = 10 + 3 * np.sin(np.arange(80) / 2.5)
    frame = pd.DataFrame(
        {
            "driver": driver,
            "double": 2 * driver + rng.normal(0, 0.2, 80),
            "noise": rng.normal(5, 1, 80),
        },
        pd.date_range("2026-01-01", periods=80, name="date"),
    ).round(2)
    holed = frame.copy()
    holed.iloc[5::8, 1] = holed.iloc[2::8, 2] = np.nan
    return frame, write(holed.to_csv())


def test_estimates_are_marked_and_the_hopeless_are_declined(nitrate, write, linked):
    truth, path = linked
    result = nitrate("pond", "estimate", path, "--format", "csv")
    rows = pd.read_csv(io.StringIO(result.out)).assign(truth=truth.to_numpy().ravel())
    estimated, declined, measured = (
        rows[rows.source == s] for s in ("estimate", "declined", "measured")
    )
    assert (list(estimated.variable), list(declined.variable)) == (["double"] * 10, ["noise"] * 10)
    assert abs(estimated.value - estimated.truth).max() < 1
    assert estimated.truth.between(estimated.low, estimated.high).mean() >= 0.7
    assert declined.value.isna().all()
    assert (measured.value == measured.truth).all()
    assert nitrate("pond", "forecast", write(result.out, "filled.csv")).status == 1


def test_importance_finds_what_is_forecastable_and_what_is_spare(nitrate, linked, tmp_path):
    result = nitrate(
        "pond", "importance", linked[1], "--format", "csv", "--plot", tmp_path / "graph.png"
    )
    rows = pd.read_csv(io.StringIO(result.out))
    totals = rows.groupby("variable").agg({"importance": "sum", "r2": "first"})
    assert list(totals.importance) == pytest.approx(list(totals.r2.clip(lower=0)), abs=1e-3)
    assert totals.r2["noise"] < 0.1 < 0.8 < totals.r2["driver"]
    assert "You could drop" in nitrate("pond", "importance", linked[1]).said


def test_importance_never_advises_dropping_a_test_that_saves_fish(nitrate, write, linked):
    path = write(linked[0].round(2).rename(columns={"noise": "nitrite"}).to_csv(), "farm.csv")
    advice = nitrate("pond", "importance", path).said.partition("Variable")[0]
    assert "nitrite" not in advice.partition("Forecasts could spare")[0]
    assert "nitrite, but alerts cannot" in advice


def test_the_best_hours_are_the_cycles_extremes(nitrate, samples):
    assert (
        "Measure at 04:00 and 16:00" in nitrate("pond", "hours", samples / "pond-two-days.csv").out
    )
    assert "times of day" in nitrate("pond", "hours", samples / "pond.csv").err


def test_the_papers_hours_are_early_morning_and_late_afternoon(nitrate, shared):
    row = nitrate(
        "pond", "hours", shared / "ponds/zambrano-48-hours.xlsx", "--format", "json"
    ).json[0]
    assert 5 <= row["first_hour"] <= 8
    assert 16 <= row["second_hour"] <= 18


def test_real_sensor_data_is_forecast_by_the_hour(nitrate, shared):
    result = nitrate(
        "pond",
        "forecast",
        shared / "ponds/sensor-15-minutes.csv",
        "--every",
        "1h",
        "--format",
        "csv",
    )
    assert len(result.rows) == 3 * 7 * 24
    assert "QC_Flag_DO" in result.err


def test_a_crash_at_dawn_still_alerts_in_the_evening(nitrate, write):
    rows = [
        f"2026-12-{day},{shift},{1.2 if (day, shift) == (27, 'AM') else 8}!"
        for day in range(10, 28)
        for shift in ("AM", "PM")
    ]
    result = alert(
        nitrate, write("\n".join(["Date,Shift,Oxygen", *rows])), "--min", "oxy=4", *ON_THE_DAY
    )
    assert "Oxygen measured 1.2 on Sun 27 Dec 08:00" in result.said


def test_a_steady_fall_is_carried_on(nitrate, write):
    noise = np.random.default_rng(0).normal(0, 0.05, 25)
    rows = [f"2026-12-{day + 1:02},{9 - 0.15 * day + noise[day]:.2f}" for day in range(25)]
    result = nitrate(
        "pond",
        "forecast",
        write("\n".join(["date,DO", *rows])),
        "--as-of",
        "2026-12-25",
        "--format",
        "json",
    )
    assert 9 - 0.15 * 31 < result.json[-1]["value"] < 5  # from 5.4, at a fading pace


def test_a_new_pond_does_not_block_the_others(nitrate, write):
    header, *rows = pond_table(20, seed=0).splitlines()
    text = "\n".join([f"{header},cage", *(f"{row},old" for row in rows), f"{rows[-1]},new"])
    result = nitrate("pond", "forecast", write(text), "--format", "csv")
    assert {row["tank"] for row in result.rows} == {"old"}
    assert "new: Too few readings to forecast" in result.err


def test_a_sensors_error_code_does_not_move_the_hours(nitrate, write):
    lines = pond_table(48, seed=0, hours=range(24)).splitlines()
    lines[10] = lines[10][:17] + ",".join(["-999"] * 6)
    assert "Measure at 04:00 and 16:00" in nitrate("pond", "hours", write("\n".join(lines))).out


@pytest.mark.parametrize(
    ("name", "held"),
    [("ammonia-after-zeros", 2), ("flat-then-step", 2.3), ("oxygen-sliding", 3.9)],
)
def test_the_range_holds_a_real_change(nitrate, cases, name, held):
    row = nitrate("pond", "forecast", cases / f"ponds/{name}.csv", "--format", "json").json[0]
    assert 0 <= row["low"] <= held <= row["high"]


def test_a_fault_code_is_reported_and_is_no_reading(nitrate, cases):
    options = ["--model", "linear", "--as-of", "2027-01-04", "--format", "csv"]
    result = nitrate("pond", "forecast", cases / "ponds/fault-code.csv", *options)
    assert '"-999" in "oxygen" is impossible, or a sensor fault' in result.err
    assert 4 < min(result.numbers("low")) < max(result.numbers("high")) < 35


def test_no_learner_runs_off(nitrate, write):
    rows = [f"2026-12-{day:02},{1.5**day:.1f},{day}.5" for day in range(1, 21)]
    options = ["--model", "linear", "--days", "90", "--format", "csv"]
    result = nitrate("pond", "forecast", write("\n".join(["date,algae,fish", *rows])), *options)
    assert max(result.numbers("high")) <= 2 * 1.5**20


@pytest.mark.parametrize(
    ("name", "variables"),
    [
        ("pond-named-once", ["Oxygen (mg/L)"]),
        ("two-sensors", ["sensor.pond_oxygen", "sensor.pond_temperature"]),
        ("date-twice", ["o2"]),
        ("time-and-counter", ["DO (mg/L)"]),
    ],
)
def test_tables_as_farmers_save_them_show_their_low_oxygen(cases, name, variables):
    *_, last = PondTable(cases / f"reading/{name}.csv").forecast()
    assert last.pond.variables == variables
    assert last.status.reasons[0] == "reading"
    assert last.glances[0].lowest.value < 4


def test_the_coming_low_and_high_lead_the_view(nitrate, write):
    path = write(pond_table(96, seed=0, hours=range(24)))
    rows = PondTable(path).forecast(1, LAST_DAY, only="oxygen").to_pandas()
    low, high = (f"{rows.date[at]:%H:%M}" for at in (rows.value.idxmin(), rows.value.idxmax()))
    view = nitrate("pond", "forecast", path, "--only", "oxygen", *ON_THE_DAY).out
    glance = next(line for line in view.splitlines() if line.startswith("Oxygen (mg/L)  "))
    assert glance.split()[-4::3] == [low, high]
    assert view.index(glance) < view.index("Forecast from")


def test_charts_are_drawn(nitrate, samples, tmp_path):
    for command, words in (("hours", "lowest at 04:00"), ("forecast", "next low")):
        options = [samples / "pond-two-days.csv", "--plot", tmp_path / f"{command}.svg"]
        assert nitrate("pond", command, *options).status == 0
        assert words in options[-1].read_text()


def test_the_default_forecast_loads_no_learner_or_chart_library(samples):
    program = (
        "import sys; from nitrate_cli import PondTable; PondTable(sys.argv[1]).forecast()\n"
        "print(*{'sklearn', 'scipy', 'matplotlib'} & set(sys.modules))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program, samples / "pond.csv"])
    assert loaded.split() == []
