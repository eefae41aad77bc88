import re
import subprocess
import sys
from datetime import date

import pytest

from nitrate_cli.cli.main import as_on_windows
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
        (weekly(10), ["tank", "5", "--note", "hello"], "no column for"),
        ("date,no3\n2026-01-01,5\n", ["change", "25%"], "no column for"),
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


def test_eight_at_once_lose_nothing(tmp_path):
    path = tmp_path / "tank.csv"
    runs = [
        subprocess.Popen([*COMMAND, path, "tank", str(n)], stdout=subprocess.DEVNULL)
        for n in range(8)
    ]
    assert [run.wait() for run in runs] == [0] * 8
    assert sorted(int(entry.text) for entry in tank_of(path.read_text()).entries) == list(range(8))


def test_a_disk_that_fills_halfway_through_the_row_leaves_the_file_whole(write):
    resource = pytest.importorskip("resource")
    old = weekly(*[10] * 60)  # longer than the journal
    path = write(old)
    room = path.stat().st_size + 8
    result = subprocess.run(
        [sys.executable, "-B", *COMMAND[1:], path, "tank", "40"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, path.read_text()) == (1, old)
    assert "cannot be written" in result.stderr


def last_row(path):
    return path.read_text().splitlines()[-1].partition(",")[2]


def test_several_entries_and_their_danger(nitrate, tmp_path):
    path = tmp_path / "tank.csv"
    words = ["volume=120", "L", "nitrate=20", "ammonia=2", "water", "change=30", "L"]
    result = nitrate("add", path, *words)
    assert [line.partition(",")[2] for line in path.read_text().splitlines()[1:]] == [
        "volume,120 L,",
        "tank test,20,",
        "ammonia,2,",
        "water change,30 L,",
    ]
    assert result.out.index("Ammonia read 2") < result.out.index("Nitrate is about")


@pytest.mark.parametrize(
    ("words", "row"),
    [
        ("change 1/4", "water change,25%,"),
        ("tank 10-20", "tank test,10 to 20,"),
        ("kit 0/10/25/50", "kit,0 10 25 50,"),
        ("dose +5", "dose,5,"),
        ("limit pH 6.5-7.5", "limit,pH 6.5 to 7.5,"),
        ("change day sunday", "change day,sunday,"),
        ("dose 2 ppm every mon wed fri", "dose,2 ppm every mon wed fri,"),
        ("note a=b, 10-20 ½", 'note,"a=b, 10-20 ½",'),
        ("note =1+1", "note,'=1+1,"),
        ("NO2-N=0.1", "nitrite,0.1 as N,"),
        ("tank 10 --note 2", 'tank test,10,"2"'),
        ("closed", "closed,,"),
    ],
)
def test_what_is_written(nitrate, tmp_path, words, row):
    path = tmp_path / "tank.csv"
    assert nitrate("add", path, *words.split()).status == 0
    assert last_row(path) == row


@pytest.mark.parametrize("when", ["03/04/2026", "soon", "2026-02-30", "9999-12-31"])
def test_a_bad_date_is_a_bad_option(nitrate, tmp_path, when):
    assert nitrate("add", tmp_path / "tank.csv", "tank", "5", "--date", when).status == 2
    assert list(tmp_path.iterdir()) == []


def test_a_repeat_is_pointed_out_and_undone(nitrate, write):
    path = write(weekly(10))
    assert "repeats" not in nitrate("add", path, "tank", "20").err
    once = path.read_bytes()
    assert "repeats" in nitrate("add", path, "tank", "20").err
    assert f"tank test 20, on {date.today()}" in nitrate("undo", path).said
    assert path.read_bytes() == once


def test_undo_by_line_prints_the_row(nitrate, write):
    path = write(weekly(10, 20))
    assert nitrate("undo", path).status == 1
    assert "tank test 10, on 2026-05-25" in nitrate("undo", path, "--line", 3).said
    assert [nitrate("undo", path, "--line", line).status for line in (1, 4, 0)] == [1, 1, 2]
    assert path.read_text() == weekly(10, 20).replace("2026-05-25,tank test,10\n", "")


def test_a_bad_row_stops_no_entry_and_is_shown(nitrate, write):
    path = write(weekly(10, extra="2026-06-02,water change,7\n"))
    result = nitrate("add", path, "tank", "20")
    assert (result.status, last_row(path)) == (0, "tank test,20")
    assert "has no unit" in result.said


def test_on_windows_only_paths_are_expanded(write, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(write("").parent)
    values = ["~10", "~root", "%HOME%", "*", "40 *4"]
    assert as_on_windows([*values, "*.csv", "~/a"]) == [*values, "tank.csv", str(tmp_path / "a")]
