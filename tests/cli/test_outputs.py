import os
import subprocess
import sys
from datetime import date

import pytest

from tests.building import weekly
from tests.tables.saving import as_workbook

LOG = weekly(10, 20)
RECORDS = {
    "long": LOG,
    "header only": "date,event,value,note\n",
    "utf-16": "Datum;Nitrat\r\n14.03.2026;5\r\n".encode("utf-16"),
    "titled": "[Reef]\n\nwhen tested,no3\n14/03/2026,5\n",
    "foreign header": "päivä,no3\n2026-03-14,5\n",
    "damaged": 'date,no3,note\n2026-03-01,5,"open\n2026-03-08,12,5\n',
    "pond": "date,oxygen\n2026-03-14 08:00,5\n",
    "sensor export": "variable,value,time\noxygen,5,2026-03-14 08:00\n",
    "workbook": as_workbook({"Log": [["date", "no3"], [date(2026, 1, 1), "5"]]}),
}


@pytest.mark.parametrize("name", ["nodir/../tank.csv", "soft.csv", "hard.csv", "tank.settings.csv"])
def test_the_input_is_refused_by_any_name(nitrate, write, tmp_path, name):
    log = write(LOG)
    (tmp_path / "soft.csv").symlink_to(log)
    os.link(log, tmp_path / "hard.csv")
    assert nitrate("filter", log, "-o", f"{tmp_path}/{name}").status == 2
    assert {path.read_text() for path in tmp_path.iterdir()} == {LOG}


@pytest.mark.parametrize("kind", RECORDS)
def test_other_records_are_refused(nitrate, write, kind):
    other = write(RECORDS[kind], "other.csv")
    before = other.read_bytes()
    assert nitrate("filter", write(LOG), "-o", other).status == 2
    assert other.read_bytes() == before


@pytest.mark.parametrize(
    "command",
    ["calibrate --save", "filter --plot", "forecast --plot", "report --output", "status --output"],
)
def test_every_output_is_guarded(nitrate, write, tmp_path, command):
    name, option = command.split()
    suffix = {"--plot": "png", "--save": "toml"}.get(option, "html" if name == "report" else "csv")
    other, link = write(LOG, "other.csv"), tmp_path / f"out.{suffix}"
    link.symlink_to(other)
    assert nitrate(name, write(LOG), option, link).status == 2
    assert other.read_text() == LOG


def test_a_read_only_file_is_refused(nitrate, write):
    kept = write("keep me", "out.txt")
    kept.chmod(0o444)
    assert nitrate("filter", write(LOG), "-o", kept).status == 2
    assert kept.read_text() == "keep me"


@pytest.mark.parametrize("suffix", ["csv", "json", "txt"])
@pytest.mark.parametrize("command", ["status", "filter", "forecast", "plan"])
def test_an_earlier_result_is_replaced(nitrate, write, tmp_path, command, suffix):
    log, output = write(LOG), tmp_path / f"out.{suffix}"
    assert [nitrate(command, log, "-o", output).status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    "command",
    ["calibrate LOG --save /", "filter LOG -o LOOP", "filter LOOP", "status LOOP",
     "add LOOP tank 5", "undo LOOP", "add / tank 5", "add LOG/x tank 5", "undo MISSING",
     "add MISSING/x tank 5", "filter LOG -o MISSING/x.csv", "filter LOG -o LONG",
     "add LONG tank 5"],
)  # fmt: skip
def test_an_impossible_path_gets_a_message(nitrate, write, tmp_path, command):
    (loop := tmp_path / "loop.csv").symlink_to(loop)
    names = {"LOG": write(LOG), "LOOP": loop, "MISSING": tmp_path / "no"}
    for name, path in (names | {"LONG": tmp_path / f"{'x' * 300}.csv"}).items():
        command = command.replace(name, str(path))
    result = nitrate(*command.split())
    assert result.status in (1, 2)
    assert result.said


def test_a_chart_ignores_matplotlibrc_and_needs_no_home(write, tmp_path):
    write("text.usetex: True\nfont.family: Nonesuch\nno.such.key: 1\n", "matplotlibrc")
    environment = {"HOME": os.devnull, "MATPLOTLIBRC": str(tmp_path / "matplotlibrc")}
    arguments = ["filter", write(LOG), "--plot", tmp_path / "a.png", "-o", tmp_path / "a.csv"]
    run = subprocess.run(
        [sys.executable, "-m", "nitrate_cli", *arguments],
        env=environment | {"PATH": os.environ["PATH"], "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stderr) == (0, "")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
