import re
import subprocess
import sys
import time
from datetime import date

import pytest

from tests.building import tank_of, weekly
from tests.tables.saving import as_workbook

COMMAND = [sys.executable, "-m", "nitrate_cli", "add"]


def test_a_newcomer_starts_with_one_command(nitrate, tmp_path):
    path = tmp_path / "tank.csv"
    result = nitrate("add", path, "tank", "10")
    assert path.read_text() == f"date,event,value,note\n{date.today()},tank test,10,\n"
    assert 9 <= float(re.search(r"Nitrate is about (\S+) ppm", result.said)[1]) <= 12


@pytest.mark.parametrize(
    ("old", "encoding", "arguments", "added"),
    [
        (
            "date,event,value\n2026-01-01,tank test,5",
            "utf-8",
            ["change", "25%"],
            "\n2026-03-07,water change,25%\n",
        ),
        (
            "date,event,value\n2026-01-01,tank test,5\n",
            "utf-8",
            ["water", "height", "36", "cm"],
            "2026-03-07,water height,36 cm\n",
        ),
        ("pH,Date,NO3\r\n7,2/24/26,5\r\n", "utf-8-sig", ["tank", "10"], ",3/7/26,10\r\n"),
        (
            "Datum;pH;Nitrat;Notiz\r\n24.02.2026;7,2;5;grün\r\n",
            "cp1252",
            ["tank", "12.5", "--note", "trüb; ok"],
            '07.03.2026;;12,5;"trüb; ok"\r\n',
        ),
        (
            "date\tnitrate\twater change\n24 Feb 2026\t5\t\n",
            "utf-16",
            ["change"],
            "07 Mar 2026\t\tyes\n",
        ),
        (
            "date,tank,no3,note\n2026-01-01,Reef,5,\n2026-01-01,Nano,5,\n",
            "utf-8",
            ["tank", "5", "--tank", "reef", "--note", "=1+1"],
            "2026-03-07,Reef,5,'=1+1\n",
        ),
    ],
)
def test_an_entry_follows_the_files_own_style(nitrate, write, old, encoding, arguments, added):
    path = write(old.encode(encoding))
    assert nitrate("add", path, *arguments, "--date", "2026-03-07").status == 0
    assert path.read_bytes() == (old + added).encode(encoding)


def test_a_time_goes_where_the_file_keeps_times(nitrate, write):
    path = write("date,time,no3\n2026-01-01,9:15 am,5\n")
    nitrate("add", path, "tank", "5", "--date", "2026-03-07 18:30")
    assert path.read_text().endswith("2026-03-07,6:30 pm,5\n")


def test_entries_added_to_a_newest_first_file_keep_their_order(nitrate, write):
    path = write("date,event,value\n2026-01-08,tank test,20\n2026-01-01,tank test,10\n")
    nitrate("add", path, "tank", "40", "--date", "2026-01-15")
    nitrate("add", path, "change", "50%", "--date", "2026-01-15")
    assert [entry.text for entry in tank_of(path.read_text()).entries] == ["10", "20", "40", "50%"]


@pytest.mark.parametrize(
    ("old", "arguments", "cause"),
    [
        (weekly(10), ["change", "25"], "has no unit"),
        (weekly(10), ["change", "9 cm"], "water height"),
        (weekly(10), ["tank"], "no reading"),
        (weekly(10), ["tank", "-5"], "negative"),
        (weekly(10), ["tnak", "5"], "not known"),
        (weekly(10), ["fed"], "not known"),
        (weekly(10), ["tank", "5", "--date", "2099-01-01"], "future"),
        (weekly(10), ["tank", "5", "--note", "hello"], "no place for a note"),
        ("date,no3\n2026-01-01,5\n", ["change", "25%"], "no place for a water change"),
        ("date,tank,no3\n2026-01-01,a,5\n2026-01-01,b,5\n", ["tank", "5"], "--tank"),
        ('date,no3,note\n2026-01-01,5,"open\n', ["tank", "5"], "quot"),
        (
            as_workbook({"Log": [["date", "no3"], [date(2026, 1, 1), "5"]]}),
            ["tank", "5"],
            "workbook",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_refused_entry_changes_nothing(nitrate, write, old, arguments, cause):
    path = write(old)
    before = path.read_bytes()
    result = nitrate("add", path, *arguments)
    assert (result.status, path.read_bytes()) == (1, before)
    assert cause in result.err


def test_a_surprising_reading_brings_a_request_to_retest(nitrate, write):
    assert (
        "retest"
        in nitrate("add", write(weekly(*[10] * 8)), "tank", "160", "--date", "2026-06-08").out
    )


def test_twenty_at_once_lose_nothing(tmp_path):
    path = tmp_path / "tank.csv"
    runs = [
        subprocess.Popen([*COMMAND, path, "tank", str(n)], stdout=subprocess.DEVNULL)
        for n in range(20)
    ]
    assert [run.wait() for run in runs] == [0] * 20
    assert sorted(int(entry.text) for entry in tank_of(path.read_text()).entries) == list(range(20))


def test_a_disk_that_fills_halfway_through_the_row_leaves_the_file_whole(write):
    resource = pytest.importorskip("resource")
    path = write(weekly(10, 20))
    room = path.stat().st_size + 8
    result = subprocess.run(
        [sys.executable, "-B", *COMMAND[1:], path, "tank", "40"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, path.read_text()) == (1, weekly(10, 20))
    assert "cannot be written" in result.stderr


def test_a_kill_while_holding_the_lock_leaves_the_file_whole_and_usable(nitrate, write):
    old = weekly(*[10] * 3000)
    path = write(old)
    run = subprocess.Popen([*COMMAND, path, "tank", "40"], stdout=subprocess.DEVNULL)
    while run.poll() is None and not path.with_name(".tank.csv.lock").exists():
        time.sleep(0.001)
    run.kill()
    run.wait()
    assert path.read_text() in (old, f"{old}{date.today()},tank test,40\n")
    assert nitrate("add", path, "limit", "30").status == 0
