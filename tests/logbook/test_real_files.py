import pytest

from tests.building import logbook_of


@pytest.mark.parametrize(
    ("name", "tests"),
    [
        ("shrimp-tank.csv", [20]),
        ("new-tank.tsv", [6]),
        ("greenhouse.csv", [244]),
        ("typed-readings.csv", [8]),
        ("app-export.csv", [3, 2]),
    ],
)
def test_the_count_of_tests(nitrate, shared, name, tests):
    path = shared / "logbooks" / name
    assert [len(tank.tests) for tank in logbook_of(path.read_bytes()).tanks] == tests
    dates = [
        (row.get("tank"), row["date"]) for row in nitrate("filter", path, "--format", "csv").rows
    ]
    assert dates == sorted(dates, key=lambda pair: (pair[0], pair[1][:10]))
    assert nitrate("forecast", path).status == 0


def test_the_range_opens_up_in_a_new_tank(nitrate, shared):
    highs = nitrate("filter", shared / "logbooks/new-tank.tsv", "--format", "csv").numbers(
        "nitrate_high"
    )
    assert highs[-2] < 5 < 28 < highs[-1]


def test_the_greenhouse_is_predicted_better_than_by_its_last_reading(nitrate, shared):
    result = nitrate("filter", shared / "logbooks/greenhouse.csv", "--format", "csv")
    pairs = list(zip(result.numbers("value"), result.numbers("expected"), strict=True))[3:]
    assert sum(abs(value - expected) for value, expected in pairs) / len(pairs) < 24.6


def test_the_paludarium_needs_a_unit(nitrate, shared, write):
    path = shared / "logbooks/paludarium.csv"
    refused = nitrate("filter", path)
    assert refused.status == 1
    assert [line.split(":")[1] for line in refused.err.splitlines()[::2]] == ["13", "18"]
    mended = write(path.read_text().replace("WaterChange", "WaterChange (L)"))
    rows = nitrate("filter", mended, "--volume", "28 L", "--format", "csv").rows
    assert [row["value"] for row in rows if row["event"] != "tank test"] == ["7 L", "7 L"]
    assert len(rows) == 23


def test_dates_without_a_year_are_refused(nitrate, shared):
    assert "has no year" in nitrate("filter", shared / "logbooks/no-year.csv").err


def test_typed_readings(nitrate, shared):
    result = nitrate("filter", shared / "logbooks/typed-readings.csv", "--format", "csv")
    changes = [
        (row["date"][:10], row["value"]) for row in result.rows if row["event"] == "water change"
    ]
    assert changes == [("2026-03-08", "usual"), ("2026-03-15", "40%")]
    assert "lines 6 and 8" in result.err
