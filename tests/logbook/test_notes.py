"""A danger that is written only in a note reaches the keeper, and nothing else in a note does."""

import pytest

from nitrate_cli.logbook.notes import levels_in
from tests.building import contents_of

WIDE = "date,nitrate,ammonia,notes\n2025-12-28,10,0,\n"
LONG = "date,event,value,note\n2025-12-28,tank test,10,\n"


@pytest.mark.parametrize(
    ("note", "levels"),
    [
        ("NO2 2ppm, fish gasping", {"nitrite": 2}),
        ("added Prime, ammonia 4", {"ammonia": 4}),
        ("added 4 tetras and NH₃ is now at 1,5", {"ammonia": 1.5}),
        ("pH 7.2 ammonia 4", {"ammonia": 4}),
        ("2 ppm of nitrite!", {"nitrite": 2}),
        ("nitrate really bad, 160 mg/l", {"nitrate": 160}),
        ("0 ammonia 0 nitrite 20 nitrate", {"ammonia": 0, "nitrite": 0, "nitrate": 20}),
        ("ammonia 0ppm nitrite 2ppm", {"ammonia": 0, "nitrite": 2}),
        ("NH3/NO2/NO3: 0/2/40", {"ammonia": 0, "nitrite": 2, "nitrate": 40}),
        ("ammonia and nitrite both 2", {"ammonia": 2, "nitrite": 2}),
        ("ammonia 4 -> 0", {"ammonia": 0}),
        ("ammonia 4 - 0 nitrite", {"ammonia": 4}),
        ("ammonia 4/nitrite 2 day 14", {"ammonia": 4, "nitrite": 2}),
        ("nitrate 80 tap 10", {"nitrate": 80}),
        ("refilled with tap water ammonia 2 test tomorrow", {"ammonia": 2}),
        ("NO2-N 1", {"nitrite": 3.284}),
        ("Ammoniak bei 0,5", {"ammonia": 0.5}),
        ("DO 2.5", {"oxygen": 2.5}),
        ("ammonia 0, dosed to 2 ppm", {"ammonia": 0}),
        *(
            (harmless, {})
            for harmless in (
                "added 4 tetras", "dosed ammonia to 2 ppm", "ammonia dosed to 2 ppm",
                "2ppm ammonia added", "tap nitrate 50", "nitrate 50 in tap water", "ammonia 5 ml",
                "nitrite gone after 3 weeks", "no ammonia, 6 tetras added", "2 nitrite tests left",
                "do 2 changes", "nitrate high, 50% change", "ammonia test at 18:30",
                "ammonia test 3/1", "ammonia fine, iron 0.5 ppm", "KNO3 50",
            )
        ),
    ],
)  # fmt: skip
def test_the_levels_that_a_note_gives(note, levels):
    assert {each.parameter: each.value for each in levels_in(note)} == pytest.approx(levels)


@pytest.mark.parametrize(
    "log",
    [
        f"{WIDE}2026-01-03,10,,ammonia 4",
        f"{WIDE}2026-01-03,,,nitrate 160",
        f"{WIDE}2026-01-03,10,,cloudy, nitrite 2",
        f"{WIDE}2026-01-03,10,0,evening: ammonia 4",
        f"{WIDE}2026-01-02,,,ammonia 4\n2026-01-03,10,,",
        f"{WIDE},,,ammonia 4",
        f"{WIDE}3 Jan,,,ammonia 4",
        f"{WIDE}ammonia 4!",
        "date,nitrate,Uwagi\n2026-01-03,10,NO2 2",
        "date,nitrate,ammonia,notes\n2026-01-03,,,ammonia 4\n2026-01-03,10,0,\n2025-12-28,10,0,",
        "date,nitrate,Other test,Other result\n2026-01-03,10,nitrite,2",
        f"{LONG}2026-01-03,note,ammonia 4,",
        f"{LONG}2026-01-03,note,ammonia,4",
        f"{LONG}2026-01-03,nitrate,,about 160",
        f"{LONG}2026-01-03,water change,30%,ammonia 4",
        f"{LONG}2026-01-03,water test,nitrate 160,",
        f"{LONG}2026-01-03,ammonia,0,\n2026-01-03,note,ammonia 4,",
    ],
)
def test_a_danger_in_a_note_alerts_and_refuses_nothing(reasons, log):
    assert reasons(f"{log}\n") == {"tank": "reading"}
    assert not contents_of(f"{log}\n").problems


@pytest.mark.parametrize(
    "log",
    [
        f"{WIDE}2026-01-03,10,,ammonia 0.25 nitrite <0.5 nitrate 5",
        f"{WIDE}2026-01-02,,,ammonia 4\n2026-01-03,,0,",
        f"{WIDE}2026-01-03,10,0,ammonia was 4 before the change",
        f"{WIDE}2026-01-05,,,ammonia 4",
        "date,nitrate,notes\n2025-10-01,10,ammonia 4\n2026-01-03,10,",
        "date,nitrate,Dosed\n2026-01-03,10,ammonia 2 ppm",
        f"{LONG}2026-01-03,note,ammonia 4,\n2026-01-03,ammonia,0,",
        f"{LONG}2026-01-03,limit,ammonia 0.5,",
        f"{LONG}2026-01-02,limit,ammonia none,\n2026-01-03,note,ammonia 4,",
        f"{LONG}2026-01-03,added,ammonia 2 ppm,",
        f"{LONG}2026-01-03,tank test,45,nitrate 45\n2026-01-03,water change,90%,",
    ],
)
def test_a_harmless_old_or_superseded_note_is_silent(reasons, log):
    assert reasons(f"{log}\n") == {"tank": ""}


def test_a_note_is_its_own_tanks_unless_it_names_none(reasons):
    tests = "2026-01-02,A,10,\n2026-01-02,B,10,\n" * 2
    log = "date,tank,nitrate,notes\n" + tests + "2026-01-03,{},,nitrite 2\n"
    assert reasons(log.format("b")) == {"A": "", "B": "reading"}
    assert reasons(log.format("")) == {"A": "reading", "B": "reading"}


def test_cron_hears_of_a_note_until_the_retest(nitrate, write):
    log = write("date,nitrate,nitrite\n2026-01-02,10,0\n")
    nitrate("add", log, "note", "NO2 2ppm, fish gasping", "--date", "2026-01-03")
    heard = nitrate("status", log, "--alert", "--as-of", "2026-01-04")
    assert heard.status == 3
    assert '"NO2 2ppm, fish gasping" says so' in heard.said
    assert "log it as a reading" in heard.said
    nitrate("add", log, "nitrite", "0", "--date", "2026-01-04")
    assert nitrate("status", log, "--alert", "--as-of", "2026-01-04").status == 0
