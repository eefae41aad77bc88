from datetime import date, timedelta

import pytest
from scipy.stats import norm

from tests.building import weekly

KNOWN = [
    "--model",
    "basic",
    *(
        f"--set={pin}"
        for pin in (
            "nitrate=20",
            "rate=7",
            "tap=4",
            "q=0",
            "q_tap=0",
            "sigma_f=0",
            "nitrate_sd=0",
            "tap_sd=0",
            "rate_sd=7",
        )
    ),
]
ON_THE_DAY = ["--as-of", "2026-06-01"]


def test_a_forecast_follows_the_closed_form(nitrate, write):
    rows = nitrate(
        "forecast",
        write(weekly(20)),
        *KNOWN,
        *ON_THE_DAY,
        "--limit",
        "15-30",
        "--interval",
        "80",
        "--format",
        "json",
    ).json
    assert [row["date"] for row in (rows[0], rows[-1])] == ["2026-06-01", "2026-06-15"]
    for day, row in enumerate(rows[1:], start=1):
        truth = norm(20 + day, day)
        expected = [truth.mean(), day, truth.ppf(0.1), truth.ppf(0.9), truth.sf(30), truth.cdf(15)]
        names = ["nitrate", "nitrate_sd", "nitrate_low", "nitrate_high", "p_above", "p_below"]
        assert [row[name] for name in names] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("options", "levels"),
    [
        (["--every", "2"], [20, 21, 13, 14, 9.5]),
        (["--on", "2026-06-01", "--on", "2026-06-04"], [12, 13, 14, 9.5, 10.5]),
        (["--on", "2026-06-02", "--every", "3"], [20, 12.5, 13.5, 14.5, 9.75]),
    ],
)
def test_what_if_water_is_changed(nitrate, write, options, levels):
    what_if = ["--change", "50 L", "--volume", "100 L", "--days", "4", "--format", "csv", *options]
    result = nitrate("forecast", write(weekly(20)), *KNOWN, *ON_THE_DAY, *what_if)
    assert result.numbers("nitrate") == pytest.approx(levels)


def test_as_of_leaves_later_entries_out(nitrate, write):
    short, whole = (
        write(weekly(10, 20), "a.csv"),
        write(weekly(10, 20, extra="2026-06-02,tank test,80\n")),
    )
    assert (
        nitrate("forecast", short, *ON_THE_DAY).out == nitrate("forecast", whole, *ON_THE_DAY).out
    )


def test_a_forecast_starts_now_unless_the_log_has_gone_quiet(nitrate, write):
    for weeks, start in ((7, date.today()), (9, date.today() - timedelta(weeks=9))):
        result = nitrate(
            "forecast",
            write(weekly(10, last=date.today() - timedelta(weeks=weeks))),
            "--format",
            "csv",
        )
        assert result.rows[0]["date"] == str(start)
        assert ("eight weeks" in result.err) == (weeks == 9)


def test_a_long_forecast_says_where_it_stops_being_informative(nitrate, write):
    path = write(weekly(10, 20, 20))
    assert "stops being informative" in nitrate("forecast", path, "--days", "200").said
    assert "stops being informative" not in nitrate("forecast", path, "--days", "7").said


def alert(nitrate, path, *options):
    return nitrate("forecast", path, "--alert", "--limit", "40", *options)


def test_an_alert_is_silent_when_all_is_well(nitrate, write):
    result = alert(nitrate, write(weekly(10, 10, 10, extra="2026-06-01,fed,\n")), *ON_THE_DAY)
    assert (result.status, result.out, result.err) == (0, "", "")


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        (weekly(10, 20, 20, 40, 40), ["--as-of", "2026-06-08"], "chance that nitrate is above"),
        (weekly(*[10] * 9, 80), ON_THE_DAY, "only a retest"),
        (weekly(10, 10), ["--as-of", "2026-08-01"], "over eight weeks ago"),
        (weekly(10, 10), [], "over eight weeks ago"),
        (weekly(5, 5, 0), [*ON_THE_DAY, "--limit", "10-30"], "below your limit of 10"),
    ],
)
def test_an_alert_says_why_and_exits_3(nitrate, write, text, options, reason):
    result = alert(nitrate, write(text), *options)
    assert result.status == 3
    assert reason in result.said


def test_an_alert_assumes_a_limit(nitrate, write):
    result = nitrate("forecast", write(weekly(80)), "--alert", *ON_THE_DAY)
    assert result.status == 3
    assert "the assumed limit of 40 ppm" in result.said


def test_an_alert_takes_its_own_days_and_changes(nitrate, write):
    path, far = write(weekly(5, 10, 10, 20, 20)), ["--days", "90", *ON_THE_DAY]
    assert alert(nitrate, path, *ON_THE_DAY).status == 0
    assert alert(nitrate, path, *far).status == 3
    assert alert(nitrate, path, *far, "--change", "50%", "--every", "7").status == 0


def test_an_alert_names_only_the_tanks_in_trouble(nitrate, samples):
    said = nitrate("forecast", samples / "fish-room.csv", "--alert", "--as-of", "2027-01-02").said
    assert [name in said for name in ("goldfish", "shrimp", "cichlids")] == [True, False, False]


@pytest.mark.parametrize("command", ["forecast", "plan"])
def test_a_recent_change_does_not_hide_an_old_test(nitrate, write, command):
    path = write(weekly(10, 20, last=date(2024, 6, 1), extra="2026-05-30,water change,30%\n"))
    assert "last test was on Sat 1 Jun 2024" in nitrate(command, path, *ON_THE_DAY).said
