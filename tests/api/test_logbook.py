import json
import subprocess
import sys
from datetime import date, datetime

import pytest

from nitrate_cli import InputError, Logbook
from tests.building import weekly
from tests.simulated import Keeper

DAY = "2026-12-27"


@pytest.mark.parametrize("command", ["filter", "forecast", "plan", "calibrate", "status"])
def test_a_frame_is_the_commands_csv(nitrate, samples, capsys, command):
    path = samples / "fish-room.csv"
    frame = getattr(Logbook(path, limit=30), command)(as_of=DAY).to_pandas()
    assert capsys.readouterr() == ("", "")
    result = nitrate(command, path, "--limit", 30, "--as-of", DAY, "--format", "csv")
    assert list(frame.columns) == list(result.rows[0])
    for name in frame.select_dtypes("number"):
        assert list(frame[name].dropna()) == pytest.approx(result.numbers(name), 1e-5, 1e-11)


def test_a_file_that_changed_is_read_again(write):
    path = write(weekly(10, 10, 20))
    log = Logbook(path, as_of="2026-06-01")
    assert not log.status()[0].alerts
    write(weekly(10, 10, 80))
    assert log.status()[0].reasons[0] == "reading"


def test_a_resumed_answer_equals_a_fresh_one(write):
    lines = Keeper().logbook(120, seed=1).splitlines(keepends=True)
    path = write("")
    log = Logbook(path, as_of=DAY)
    for kept in (lines[:-9], lines[:-2], lines, lines[:5] + lines[6:], lines[:-4]):
        write("".join(kept))
        assert log.status() == Logbook(path, as_of=DAY).status()


def test_answers_move_on_with_the_clock(write):
    now = [datetime(2026, 6, 1, 23, 59)]
    log = Logbook(write(weekly(10, 10)), clock=lambda: now[0])
    assert log.status("tomorrow")[0].day == date(2026, 6, 2)
    assert log.status()[0].day == date(2026, 6, 1)
    now[0] = datetime(2026, 9, 1)
    assert log.status()[0].reasons == ("untested",)


@pytest.mark.parametrize(
    ("call", "field"),
    [
        (lambda path: Logbook(path, kit="acme"), "kit"),
        (lambda path: Logbook(path, model="best"), "model"),
        (lambda path: Logbook(path).status("9999-12-31"), "as_of"),
        (lambda path: Logbook(path).forecast(days=-1), "days"),
        (lambda path: Logbook(path).forecast(change="30%"), "change"),
        (lambda path: Logbook(path).forecast(dose="lots"), "dose"),
        (lambda path: Logbook(path).plan(away=0), "away"),
        (lambda path: Logbook(path).filter(interval=0.9999999999999999), "interval"),
        (lambda path: Logbook(path).calibrate(seed=10**30), "seed"),
    ],
)
def test_bad_input_raises_with_its_field(write, call, field):
    with pytest.raises(InputError) as raised:
        call(write(weekly(10)))
    assert raised.value.problems[0].field == field


def test_importing_the_package_loads_no_numpy():
    code = "import sys, nitrate_cli; nitrate_cli.InputError; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_many_tanks_on_every_core_get_the_same_answers(cases):
    path = cases / "alerts/shop.csv"
    command = [sys.executable, "-m", "nitrate_cli", "status", path, "--as-of", DAY, "--format=json"]
    rows = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    alone = Logbook(path).status(DAY)
    assert [(row["tank"], row["message"]) for row in rows] == [(s.tank, s.message) for s in alone]
