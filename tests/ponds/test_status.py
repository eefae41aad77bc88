"""A pond's verdict, on simulated and made-up tables."""

import math
from datetime import date, datetime, timedelta

import numpy as np
import pytest

from nitrate_cli import InputError, PondTable
from nitrate_cli.ponds import forecast

DAY = date(2026, 12, 27)
HEADER = "date,pond,Oxygen (mg/L),pH,Temp (°C),Total ammonia (mg/L),Nitrite (mg/L)"
OXYGEN, PH, AMMONIA, NITRITE = 2, 3, 5, 6


def healthy(seed):
    """Two ponds' rows, by hand or by sensor, oldest first."""
    rng = np.random.default_rng(seed)
    hours = [(7,), (7, 16), (6, 12, 18), range(0, 24, 2)][seed % 4]
    rows = []
    for back in reversed(range(rng.integers(2, 12) if len(hours) > 3 else rng.integers(3, 30))):
        for hour in hours:
            wave = math.cos(2 * math.pi * (hour - 16) / 24)
            for name in "AB":
                cells = rng.normal(
                    [7.5 + wave, 7.3 + wave / 5, 24, 0.4, 0.2], [0.3, 0.05, 0.3, 0.05, 0.03]
                )
                when = f"{DAY - timedelta(back)} {hour:02}:00"
                rows.append([when, name, *(f"{cell:.2f}" for cell in cells)])
    return rows, rng


def in_danger(seed):
    """As healthy, but for one of pond B's readings of the last day."""
    rows, rng = healthy(seed)
    at = rng.choice([at for at, row in enumerate(rows) if row[1] == "B" and str(DAY) in row[0]])
    for column, cell in [{OXYGEN: "3.9"}, {NITRITE: "1.2"}, {AMMONIA: "0.9", PH: "8.6"}][
        seed % 3
    ].items():
        rows[at][column] = cell
    return rows, rng, at


@pytest.fixture
def table(write):
    def save(rows, header=HEADER, settings=None, **options):
        if settings:
            write(f"date,event,value\n{settings}\n", "farm.settings.csv")
        lines = [row if isinstance(row, str) else ",".join(row) for row in rows]
        path = write("\n".join([header, *lines, ""]), "farm.csv")
        return PondTable(path, **{"as_of": DAY} | options)

    return save


def daily(*cells):
    return [f"{DAY - timedelta(len(cells) - 1 - at)},{cell}" for at, cell in enumerate(cells)]


def reasons(ponds, **options):
    return " ".join(ponds.status(**options)[0].reasons)


@pytest.mark.parametrize("seed", range(16))
def test_healthy_ponds_stay_silent(table, nitrate, seed):
    ponds = table(healthy(seed)[0])
    assert [each.state for each in ponds.status()] == ["fine", "fine"]
    result = nitrate("pond", "forecast", ponds.path, "--alert", "--as-of", DAY)
    assert (result.status, result.said) == (0, "")


@pytest.mark.parametrize("seed", range(12))
def test_a_reading_past_its_limit_alerts_in_every_view(table, nitrate, seed):
    ponds = table(in_danger(seed)[0])
    first, second = ponds.status()
    assert (first.tank, first.reasons[0], second.state) == ("B", "reading", "fine")
    assert ponds.forecast()[1].status == first
    for command in (["pond", "forecast", "--alert"], ["status", "--alert"], ["pond", "forecast"]):
        result = nitrate(*command, ponds.path, "--as-of", DAY)
        assert result.status == (3 if "--alert" in command else 0)
        assert first.alerts[0].text in result.said[:200]


@pytest.mark.parametrize("seed", range(12))
def test_breaking_any_one_row_never_turns_an_alert_into_silence(table, seed):
    rows, rng, danger = in_danger(seed)
    for at in (danger, rng.integers(len(rows))):
        row = rows[at]
        broken = [
            ["2026-13-45", *row[1:]],
            [row[0].replace("2026", "2062"), *row[1:]],
            [row[0], "", *row[2:]],
            [cell.replace(".", ",") for cell in row],
            [";".join(row)],
            *([*row[:c], f"{row[c]} or so", *row[c + 1 :]] for c in (OXYGEN, PH, AMMONIA, NITRITE)),
        ]
        for spoiled in broken if at == danger else broken[seed % 3 :: 3]:
            found = table([*rows[:at], spoiled, *rows[at + 1 :]]).status(tank="B")[0]
            assert found.state == "alert", spoiled
            assert at == danger or "reading" in found.reasons


@pytest.mark.parametrize(
    ("name", "options", "status", "words"),
    [
        ("alerts/pond-word.csv", "--as-of 2026-12-27 --min oxygen=4", 1, '"1.2 (low!)"'),
        ("alerts/never-measured.csv", "--as-of 2026-06-08 --max ammonia=0.5", 3, "B There is no"),
        ("ponds/oxygen-sliding.csv", "--as-of 2026-06-15", 3, "at risk of being below"),
        ("ponds/ammonia-after-zeros.csv", "--as-of 2026-06-15", 3, "measured 2"),
        ("ponds/fault-code.csv", "--as-of 2027-01-04", 1, "sensor fault"),
        ("ponds/flat-then-step.csv", "--as-of 2026-12-20", 3, "no limit"),
    ],
)
def test_cases_that_must_speak(nitrate, cases, name, options, status, words):
    result = nitrate("pond", "forecast", cases / name, "--alert", *options.split())
    assert result.status == status
    assert words in result.said


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("DO", ["4"], ""),
        ("DO", ["<4"], "reading"),
        ("DO", ["2", "7"], ""),
        ("DO", ["7", "dead", "7"], ""),
        ("DO", ["7", "7.1", "6.9"] * 5 + ["27"], ""),
        ("DO", ["7", "7.1", "6.9"] * 5 + ["4.2"], "forecast"),
        ("NO2-N", ["0.4"], "reading"),
        ("NO2", ["1"] * 12, ""),
        ("Ammonia", ["1.5"], "reading"),
        ("Ammonia,pH,Temp", ["1.5,7,20"], ""),
        ("Ammonia,pH,Temp", ["1.5,7,20", "1.5,,20"], "reading"),
        ("Ammonia,pH,Temp", ["0.6,8.5,68"], "reading"),
        ("Ammonia,pH,Temp", ["0.25,9.2,30"] * 12, ""),
        ("Ammonia,pH,Temp", ["0.9,9,30", "0,,"], ""),
        ("NH3,NH4", ["0.2,3"], "reading"),
        ("NH3,NH4", ["0.02,3"], ""),
        ("NH3", ["0.5"], "untested"),
        ("DO (%)", ["90"], "untested"),
        ("DO (%),Temp", ["90,25"], ""),
        ("DO,Temp", ["90,25", "85,25", "35,25"], "reading"),
        ("Turbidity", ["3"], "untested"),
        ("DO,pH", ["7,7"] * 4 + [",7"] * 6, "untested"),
        ("DO,NO2", ["7,0.1"] + ["7,"] * 10, ""),
    ],
)
def test_assumed_limits(table, header, cells, expected):
    assert reasons(table(daily(*cells), f"date,{header}")) == expected


def test_free_ammonia_is_a_variable_with_a_forecast_and_a_limit(table):
    rows = daily(*["1,8.5,20"] * 8)
    frame = table(rows, "date,Ammonia,pH,Temp").forecast(only="free ammonia").to_pandas()
    assert set(frame.variable) == {"free ammonia (mg/L)"}
    assert list(frame.value) == pytest.approx([0.112] * 7, abs=0.001)  # Emerson's table: 11.2%
    assert (frame.high < 0.3).all()
    assert reasons(table(rows, "date,Ammonia,pH,Temp", max={"free ammonia": 0.2})) == ""


def test_a_tenth_of_a_chance_of_low_oxygen_is_enough(table):
    cells = (4.55 + 0.5 * np.tile([-1, 1, 0, 1, -1], 5)).round(2)
    found = table(daily(*cells, 4.55), "date,Oxygen").status()[0]
    assert found.reasons == ("forecast",)
    assert "aerate" in found.message
    assert reasons(table(daily(*cells, 4.55), "date,Other", min={"other": 4})) == ""


def test_settings_state_limits_and_options_override_them(table):
    rows, stated = daily("3.5,8.2"), "2026-12-01,limit,oxygen min 3\n2026-12-01,limit,pH 7 to 8"
    assert [a.brief for a in table(rows, "date,DO,pH", stated).status()[0].alerts] == ["pH 8.2"]
    assert reasons(table(rows, "date,DO,pH", max={"pH": "8.5"})) == ""
    assert reasons(table(rows, "date,DO,pH", "2026-12-01,limit,nitrite 1")) == "reading untested"


def test_a_bare_limit_is_for_nitrate(table):
    assert reasons(table(daily("7,12"), "date,DO,NO3-N", "2026-12-01,limit,50")) == "reading"


def test_no_limit_on_a_poison_lapses(table):
    rows = daily("7,3,8,25")
    header = "date,DO,Ammonia,pH,Temp"
    waived = table(rows, header, "2026-12-01,limit,ammonia none").status()[0]
    assert (waived.state, "no limit until" in waived.message) == ("fine", True)
    assert reasons(table(rows, header, "2026-10-01,limit,ammonia none")) == "reading"


def test_a_closed_pond_is_quiet_until_its_next_reading(table):
    assert table(["2026-10-01,2"], "date,DO", "2026-10-02,closed,").status()[0].state == "closed"
    assert reasons(table(["2026-10-01,2", f"{DAY},2"], "date,DO")) == "reading"


@pytest.mark.parametrize("hour", ["07", "16"])
def test_a_pond_never_measured_at_dawn_is_told_so(table, hour):
    rows = [row.replace(",", f" {hour}:00,") for row in daily(*[8.1, 8.3] * 4)]
    assert ("lower at dawn" in table(rows, "date,DO").status()[0].summary) == (hour == "16")


@pytest.mark.parametrize(
    ("rows", "remedy"), [([], "Add a row"), (["2026-12-30,7"], "the first is on 2026-12-30")]
)
def test_as_of_is_blamed_only_where_it_hides_the_readings(table, rows, remedy):
    with pytest.raises(InputError, match=remedy):
        table(rows, "date,DO", clock=lambda: datetime(2027, 1, 4)).forecast()


def test_a_quiet_table_is_untested(table):
    assert reasons(table(daily(7, 7, 7), "date,DO"), as_of="2027-01-02") == "untested"


def test_a_limit_that_fits_no_column_hides_nothing(table):
    ponds = table(daily(2), "date,DO", max={"nitrite": 1})
    assert reasons(ponds) == "reading unread"
    with pytest.raises(InputError, match="no column"):
        ponds.forecast()


def test_only_narrows_the_forecast_but_not_the_alerts(table):
    (part,) = table(daily(*["2,7"] * 8), "date,DO,pH").forecast(only=["pH"])
    assert (set(part.columns()["variable"]), part.status.state) == ({"pH"}, "alert")


def test_too_few_rows_still_show_the_latest_reading(table, nitrate):
    result = nitrate("pond", "forecast", table(daily(6, 2.5), "date,DO").path, "--as-of", DAY)
    assert result.status == 0
    assert "DO measured 2.5 on Sun 27 Dec" in result.said
    assert "DO 2.5 27 Dec" in result.said


def test_only_the_pond_that_changed_is_fitted_again(table, monkeypatch):
    fitted, predict = [], forecast._predict
    monkeypatch.setattr(
        forecast, "_predict", lambda p, *rest: fitted.append(p.name) or predict(p, *rest)
    )
    ponds = table(healthy(1)[0], as_of=None, clock=lambda: datetime(2026, 12, 27, 20))
    ponds.status(), ponds.forecast()
    ponds.add("oxygen", "2.5", tank="B")
    assert ponds.status()[0].alerts[0].brief == "Oxygen 2.5"
    assert fitted == ["A", "B", "B"]
    for bad in ("low", "-999"):
        with pytest.raises(InputError):
            ponds.add("oxygen", bad, tank="B")
