import os
import subprocess
import sys

import pytest

from nitrate_cli import __version__
from tests.building import weekly

NITRATE = [sys.executable, "-m", "nitrate_cli"]
COMMANDS = [
    "add",
    "filter",
    "forecast",
    "plan",
    "calibrate",
    "report",
    "serve",
    "kits",
    "baseline-ml",
    "pond",
    "pond forecast",
    "pond estimate",
    "pond importance",
    "pond hours",
]


def test_the_version(nitrate):
    assert nitrate("--version").out == f"nitrate {__version__}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(nitrate, command):
    assert f"Example: nitrate {command}" in nitrate(*command.split(), "--help").said


@pytest.mark.parametrize(
    ("command", "header"),
    [
        (
            "filter",
            "date,event,value,expected,probability,flag,"
            + ",".join(
                f"{name}{end}"
                for name in ("nitrate", "rate", "tap")
                for end in ("", "_sd", "_low", "_high")
            ),
        ),
        (
            "forecast",
            "date,nitrate,nitrate_sd,nitrate_low,nitrate_high,"
            "rate,rate_low,rate_high,p_above,p_below",
        ),
        ("plan", "every_days,change_percent,change_cm,change_litres,peak,peak_low,peak_high"),
        ("calibrate", "parameter,value,low,high"),
    ],
)
def test_the_columns(nitrate, samples, command, header):
    for name, first in (("planted.csv", ""), ("fish-room.csv", "tank,")):
        arguments = [command, samples / name, "--as-of", "2027-01-01", "--format"]
        rows, objects = nitrate(*arguments, "csv").rows, nitrate(*arguments, "json").json
        assert ",".join(rows[0]) == ",".join(objects[0]) == first + header
        last = header.rsplit(",", 1)[1]
        assert [float(row[last] or 0) for row in rows] == pytest.approx(
            [row[last] or 0 for row in objects], abs=1e-11
        )


def test_output_takes_its_format_from_the_name(nitrate, write, tmp_path):
    log = write(weekly(10))
    assert nitrate("filter", log, "--output", tmp_path / "out.json").out == ""
    assert (tmp_path / "out.json").read_text() == nitrate("filter", log, "--format", "json").out
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.json", "tank.csv"]


@pytest.mark.parametrize("option", ["--output", "--save"])
def test_the_input_is_never_overwritten(nitrate, write, tmp_path, option):
    log = write(weekly(10))
    (tmp_path / "alias.csv").symlink_to(log)
    assert nitrate("calibrate", log, option, tmp_path / "alias.csv").status == 2
    assert log.read_text() == weekly(10)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "cannot be opened"),
        ("", "is empty"),
        ("date,event,value\n2026-01-01,tap test,5\n", "no tank test"),
    ],
)
def test_bad_input_exits_1(nitrate, write, tmp_path, text, cause):
    result = nitrate("forecast", tmp_path / "tank.csv" if text is None else write(text))
    assert (result.status, result.out) == (1, "")
    assert "tank.csv" in result.err
    assert cause in result.err


@pytest.mark.parametrize(
    "options",
    [
        "--interval 150",
        "--limit high",
        "--kit acme",
        "--set sigma",
        "--set sigma=0",
        "--column colour=x",
        "--change 30%",
        "--change 25 --every 7",
        "--change 25% --on 2020-01-01",
        "--plot chart.gif",
        "--output out.xlsx",
    ],
)
def test_bad_usage_exits_2(nitrate, write, options):
    assert nitrate("forecast", write(weekly(10)), *options.split()).status == 2


def test_standard_input_and_a_closed_pipe():
    process = subprocess.Popen(
        [*NITRATE, "filter", "-", "--format", "csv"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    process.stdin.write(weekly(*[10] * 2000).encode())
    process.stdin.close()
    assert process.stdout.readline().startswith(b"date,event")
    process.stdout.close()
    assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("nitrate fo", "forecast"), ("nitrate pond ho", "hours"), ("nitrate plan --ri", "--risk")],
)
def test_shell_completion(typed, offered):
    asking = {
        "_NITRATE_COMPLETE": "complete_bash",
        "COMP_WORDS": typed,
        "COMP_CWORD": str(typed.count(" ")),
    }
    assert subprocess.check_output(NITRATE, env=os.environ | asking, text=True).split() == [offered]


HEAVY = {"pandas", "scipy.stats", "sklearn", "matplotlib"}


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        *((f"{command} LOG", HEAVY) for command in ("filter", "forecast", "plan", "calibrate")),
        ("add LOG tank 10", HEAVY),
        ("report LOG --output PAGE", HEAVY),
        *(
            (arguments, {"numpy"})
            for arguments in (
                "--help",
                "--version",
                "forecast --help",
                "pond forecast --help",
                "kits",
            )
        ),
    ],
)
def test_commands_import_only_what_they_need(write, arguments, unwanted):
    files = {"LOG": write(weekly(10, 20)), "PAGE": write("", "page.html")}
    words = [files.get(word, word) for word in arguments.split()]
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *NITRATE[1:], *words],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rsplit("|", 1)[-1].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & unwanted
