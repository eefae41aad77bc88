import io
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest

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
