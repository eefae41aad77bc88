"""Silence means that a tank was checked, and is fine."""

import pytest

from nitrate_cli import Logbook
from tests.tanks.logs import TODAY, kept, log_text, status_of

LAST = ["--as-of", "2027-01-04"]


@pytest.fixture
def status(tmp_path):
    return lambda *rows, **options: status_of(tmp_path / "tank.csv", *rows, **options)


@pytest.mark.parametrize("name", ["cycling", "ammonia-alone", "ammonia-long"])
@pytest.mark.parametrize("command", ["status", "forecast", "plan", "filter"])
def test_ammonia_and_nitrite_lead_every_view(nitrate, cases, name, command):
    out = nitrate(command, cases / f"alerts/{name}.csv", *LAST).out
    opening = " ".join(out.splitlines()[:7])
    assert "Ammonia read" in opening
    assert "Nitrite read" in opening
    assert out.index("Change 50% of the water on Mon 4 Jan") < out.index("Nitrate is")


@pytest.mark.parametrize(
    ("name", "options", "said"),
    [
        ("ammonia-alone", LAST, "Ammonia read 4 ppm"),
        ("nitrite-as-n", ["--as-of", "2026-12-20"], "Nitrite read 0.49 ppm"),
        ("high-then-change", LAST, "Nitrate read 160 ppm"),
        ("high-then-trickle", ["--as-of", "2026-12-31"], "Nitrate read 160 ppm"),
        ("one-bad-row", LAST, "160 ppm"),
        ("one-bad-row", LAST, ':4: the reading "1o"'),
        ("reef-at-22", [*LAST, "--kit", "hanna"], "the assumed limit of 20 ppm"),
        ("stale", LAST, "Test nitrate on Mon 4 Jan"),
    ],
)
@pytest.mark.parametrize("command", ["status", "forecast"])
def test_what_once_went_unsaid_alerts(nitrate, cases, command, name, options, said):
    result = nitrate(command, cases / f"alerts/{name}.csv", "--alert", *options)
    assert result.status == 3
    assert said in result.said


def test_a_doubted_high_reading_is_never_answered_with_the_low_estimate(cases):
    log = Logbook(cases / "alerts/high-then-change.csv", as_of="2027-01-04")
    (found,) = log.status()
    assert log.filter().to_pandas().flag.iloc[-2] == "suspect"
    (ahead,), row = (forecast := log.forecast()), forecast.to_pandas().iloc[0]
    assert min(found.nitrate, ahead.level.nitrate, ahead.ahead.nitrate.value[0]) > 80
    assert min(row.nitrate_high / 120, row.p_above / 0.9) > 1
    assert "If that test is right" in found.message
    assert found.next_test == found.day


def test_a_shop_sees_its_morning_on_one_screen(nitrate, cases):
    lines = nitrate("status", cases / "alerts/shop.csv", *LAST).out.splitlines()
    assert lines[3].split()[:2] == ["ALERT", "A1"]
    assert "ammonia 4 ppm" in lines[3]
    assert len(lines) < 48


def test_a_stale_log_is_given_no_date_but_a_test_now(nitrate, cases):
    (row,) = nitrate("status", cases / "alerts/stale.csv", *LAST, "--format", "csv").rows
    assert (row["reasons"], row["next_test"], row["change_on"]) == ("untested", "2027-01-04", "")
    assert "Nov" not in nitrate("plan", cases / "alerts/stale.csv", *LAST).said


CYCLING = (5, "limit", "ammonia none")
HIGH = [*kept(40, "25%"), (0, "tank test", 80)]


@pytest.mark.parametrize(
    ("since", "cleared"),
    [
        ([(0, "water change", "50%")], False),  # 80 comes to 42
        ([(0, "water change", "60%")], True),
        ([(0, "water change", "30%"), (0, "water change", "40%")], True),
        ([(0, "water change", "60%"), (0, "dose", "10 ppm")], False),
        ([(0, "water change", "90% every day")], False),
        ([(0, "tank test", 40)], True),
        ([(0, "tank test", ">40"), (0, "water change", "90%")], False),
    ],
)
def test_what_clears_a_high_reading(status, since, cleared):
    assert ("reading" not in status(*HIGH, *since).reasons) == cleared


def test_no_change_clears_a_reading_that_the_model_doubts(status):
    assert "reading" in status(*kept(10), (0, "tank test", 160), (0, "water change", "95%")).reasons


def test_a_dose_clears_a_low_reading(status):
    low = [(56, "limit", "10 to 40"), *kept(10, "10%"), (0, "tank test", 5)]
    assert "reading" in status(*low, (0, "dose", "4 ppm")).reasons
    assert "reading" not in status(*low, (0, "dose", "6 ppm")).reasons


@pytest.mark.parametrize(
    ("rows", "reasons"),
    [
        ([(0, "ammonia", 0.25), (0, "ph", 9), (0, "temperature", 28)], ()),
        ([(0, "ammonia", 0.5), (0, "water change", "90%")], ("reading",)),
        ([(3, "ammonia", 2), (0, "ammonia", 0)], ()),
        ([(0, "nitrite", "<0.5")], ()),
        ([(0, "nitrite", 1), (0, "salinity", 35)], ()),
        ([(0, "oxygen", 3)], ("reading",)),
        ([(0, "ph", 5)], ()),
        ([(0, "ph", 3.8)], ("reading",)),
        ([(0, "temperature", 38)], ("reading",)),
        ([(0, "temperature", 86)], ()),
        ([(1, "limit", "temperature none"), (0, "temperature", 38)], ()),
        ([(1, "limit", "ammonia 0"), (0, "ammonia", 0)], ()),
        ([(1, "limit", "pH 6.5 to 7.5"), (0, "ph", 6)], ("reading",)),
        ([(0, "ph", "blue")], ()),
        ([(0, "ammonia", "green")], ("unread",)),
        ([(1, "ammonia", 2), (0, "ammonia", "green")], ("reading", "unread")),
        ([CYCLING, (0, "ammonia", 4), (0, "ph", 9), (0, "temperature", 25)], ()),
        ([(57, "limit", "ammonia none"), (0, "ammonia", 4)], ("reading",)),
        ([CYCLING, (1, "stock change", "fish"), (0, "ammonia", 4)], ("reading",)),
        ([(1, "ammonia", 4), (0, "closed", "")], ()),
        ([(1, "closed", ""), (0, "ammonia", 4)], ("reading",)),
    ],
)
def test_the_other_parameters(status, rows, reasons):
    assert status(*sorted([*kept(5, tap=0), *rows], key=lambda row: -row[0])).reasons == reasons


@pytest.mark.parametrize(("ph", "alerts"), [(8.5, True), (7, False)])
def test_free_ammonia_is_judged_under_a_generous_total(status, ph, alerts):
    day = [(0, "limit", "ammonia 2"), (0, "ammonia", 1), (0, "ph", ph), (0, "temperature", 20)]
    assert ("Free ammonia read 0.11 ppm" in status(*kept(5), *day).message) == alerts


def test_a_waived_limit_is_shown_meanwhile(status):
    assert "until Mon 27 Jul" in status(*kept(5), (0, "limit", "nitrite none")).message


def test_a_tank_with_no_nitrate_test_is_not_passed_as_fine(nitrate, write):
    path = write(log_text((0, "ammonia", 4)))
    assert Logbook(path).status(TODAY)[0].reasons == ("reading", "untested")
    for command in (["forecast"], ["plan"], ["forecast", "--alert"]):
        assert "mmonia read 4 ppm" in nitrate(*command, path, "--as-of", TODAY).said
    chart = ["--plot", path.with_suffix(".png"), "--as-of", TODAY]
    assert nitrate("forecast", path, "--alert", *chart).status == 3


@pytest.mark.parametrize(
    ("rows", "plain", "alerting"),
    [([], 0, 0), ([(0, "ammonia", 1)], 0, 3), ([(0, "tank test", "1o")], 1, 1)],
)
def test_the_exit_status(nitrate, write, rows, plain, alerting):
    arguments = write(log_text(*kept(5), (0, "fed", ""), *rows)), "--as-of", TODAY
    assert nitrate("status", *arguments).status == plain
    for command in ("status", "forecast"):
        result = nitrate(command, *arguments, "--alert")
        assert (result.status, bool(result.said)) == (alerting, bool(alerting))


def test_many_files_and_one_that_cannot_be_read(nitrate, write, samples, tmp_path):
    files = [
        write(log_text(*kept(5)), "fine.csv"),
        write("date,nitrate\n2026-06-01,20\n", "wide.csv"),
        write("date,event,value\n2026-05-01,limit,10\n", "wide.settings.csv"),
        tmp_path / "gone.csv",
    ]
    result = nitrate("status", *files, "--as-of", TODAY, "--format", "csv")
    assert [(row["tank"], row["reasons"].split()[:1]) for row in result.rows] == [
        ("wide", ["reading"]),
        ("gone", ["unread"]),
        ("fine", []),
    ]
    assert result.status == 1
    assert "read as a logbook" in result.err


def test_a_named_tank_may_be_in_any_of_the_files(nitrate, write):
    files = [write(log_text((name, 0, "tank test", 10)), f"{name}.csv") for name in "abc"]
    for name, rows, status in (("a", 1, 0), ("c", 1, 0), ("z", 3, 1)):
        result = nitrate("status", *files, "--tank", name, "--as-of", TODAY, "--format", "csv")
        assert (len(result.rows), result.status) == (rows, status)


@pytest.mark.parametrize("header", ["Water change", "Temp"])
@pytest.mark.parametrize("clock", ["", " 18:30"])
def test_a_logbook_with_two_rows_a_day_is_not_taken_for_a_pond(nitrate, write, header, clock):
    rows = "".join(f"2026-05-{day},80,\n2026-05-{day}{clock},,25%\n" for day in range(20, 32))
    said = nitrate("status", write(f"date,nitrate,{header}\n{rows}"), "--as-of", TODAY).said
    assert "Nitrate read 80 ppm" in said


def test_a_limit_of_zero_in_a_neglected_tank(status):
    found = status((0, "tank test", 10), (0, "limit", "ammonia 0"), (0, "ammonia", 0.25))
    assert (found.reasons, found.change_percent) == (("reading",), 50)


def test_lethal_heat_calls_for_first_aid_and_a_retest_at_once(status):
    found = status(*kept(10), (0, "temperature", 38))
    assert (found.is_deadly, found.next_test) == (True, TODAY)
    assert found.steps[0].text.startswith("Turn off the heater")
