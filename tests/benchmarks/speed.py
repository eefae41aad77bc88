"""Time every command and library call as a whole process, beside the scripts that do less.

python -m tests.benchmarks.speed [--data FOLDER] [--only WORD] [--repeats N]

Inputs are simulated, but for the paper's table, whose cases need its folder. Each time is the best
of its repeats, and each ratio is within one run.
"""

import argparse
import compileall
import csv
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from functools import cache
from pathlib import Path

from tests.simulated import DEFAULT_CHART, Keeper, pond_table
from tests.tables.saving import as_workbook

ROOT = Path(__file__).parents[2]
HERE = Path(__file__).parent
PROGRAMS = {
    "nitrate": [Path(sys.executable).with_name("nitrate")],
    "python": [sys.executable, "-c"],
    "kalman": [sys.executable, HERE / "kalman_script.py"],
    "forest": [sys.executable, HERE / "forest_script.py", "."],
    "bare": [sys.executable, "bare.py"],
}
PAPER = "zambrano-on-site.xlsx"
BARE_TYPER = """
import typer
app = typer.Typer()
app.command("a")(lambda: 0)
app.command("b")(lambda: 0)
app(prog_name="nitrate")
"""
COMPLETING = {"_NITRATE_COMPLETE": "complete_bash", "COMP_WORDS": "nitrate fo", "COMP_CWORD": "1"}
FORESTS = f"nitrate baseline-ml {PAPER} --models forest --trees 100 --lags 2"


def library(kind, file, call):
    return f"python \"import nitrate_cli; nitrate_cli.{kind}('{file}').{call}\""


# What is timed, what it is set against, and the most that the ratio should be.
CASES = [
    *((f"nitrate {words}", "kalman year.csv", most) for words, most in [
        ("status year.csv", 0.4),
        ("status year.csv --alert --limit 200", 0.4),
        ("forecast year.csv", 0.36),
        ("forecast year.csv --format csv", 0.36),
        ("filter year.csv", 0.36),
        ("filter year.csv --format csv", 0.36),
        ("add growing.csv tank 15", 0.36),
        ("undo shrinking.csv --line 20", None),
        ("plan year.csv", None),
        ("plan year.csv --away 21", None),
        ("forecast year.csv --dose 5", None),
        ("forecast year.xlsx", None),
        ("filter year.csv --smooth", None),
        ("calibrate year.csv", None),
        ("forecast year.csv --plot chart.png", None),
        ("report year.csv --output page.html", 0.6),
        ("status pond-70.csv", None),
        ("pond forecast pond-70.csv", None),
    ]),
    *(
        (library("Logbook", "year.csv", call), "kalman year.csv", None)
        for call in ("status()", "plan()", "forecast().to_pandas()", "filter().to_pandas()")
    ),
    (library("PondTable", "pond-70.csv", "forecast().to_pandas()"), "kalman year.csv", None),
    ("nitrate status month.csv", "kalman month.csv", None),
    ("nitrate status habits.csv", "kalman year.csv", None),
    *((f"nitrate {words}", "kalman decade.csv", most) for words, most in [
        ("status decade.csv", None),
        ("forecast decade.csv", 0.5),
        ("forecast untested-tap.csv", 0.5),  # where every tank test still counts
        ("filter decade.csv --format csv", 0.7),
        ("add grown.csv tank 15", None),
        ("report decade.csv --output page.html", None),
    ]),
    *(
        (f"nitrate {command} 200-tanks.csv", f"nitrate {command} year.csv", most)
        for command, most in (("status", 10), ("forecast", None), ("plan", None))
    ),
    *(
        (f"nitrate {command} {large}.csv", f"nitrate {command} {small}.csv", 11)
        for command, small, large in [
            ("status", "decade", "century"),
            ("forecast", "decade", "century"),
            ("filter --format csv", "decade", "century"),
            ("filter --smooth --format json", "decade", "century"),
            ("status", "20-tanks", "200-tanks"),
            ("report --output page.html", "20-tanks", "200-tanks"),
            ("status", "5-ponds", "50-ponds"),
            ("pond forecast", "pond-1000", "pond-10000"),
        ]
    ),
    ("nitrate --version", "bare a", 1),
    ("nitrate --help", "bare --help", None),
    ("nitrate <tab>", "bare <tab>", None),
    (FORESTS, "forest walk-forward", 0.5),
    (f"{FORESTS} --protocol paper --runs 30", "forest paper 30", 0.5),
    (f"nitrate baseline-ml {PAPER}", "forest walk-forward", 1),
    (f"nitrate pond forecast {PAPER}", "forest walk-forward", 0.1),
    *(
        (f"nitrate {command} pond-{rows}.csv", "forest walk-forward", None)
        for rows in (70, 10_000)
        for command in ("pond forecast --model forest", "pond estimate", "pond importance")
    ),
    ("nitrate pond hours pond-10000.csv", "forest walk-forward", None),
]  # fmt: skip


def write_inputs(folder):
    end = date.today() - timedelta(1)
    keeper, daily = (
        Keeper(DEFAULT_CHART, test_days=5, q=0.01),
        Keeper(DEFAULT_CHART, test_days=1, q=0),
    )
    year = keeper.logbook(364, 11, end)
    files = {
        "month.csv": keeper.logbook(30, 12, end),
        "year.csv": year,
        "growing.csv": year,
        "shrinking.csv": year,
        "habits.csv": year.replace(
            "\n", f"\n{end - timedelta(364)},water change,1% every day\n", 1
        ),
        "decade.csv": (decade := daily.logbook(3400, 13, end)),
        "grown.csv": decade,
        "untested-tap.csv": re.sub(".*tap test.*\n", "", decade),
        "pond-1000.csv": pond_table(1000, 17, range(24), end, gaps=0.1),
        "century.csv": daily.logbook(34_000, 14, end),
        "pond-70.csv": pond_table(70, 15, last_day=end, gaps=0.1),
        "pond-10000.csv": pond_table(10_000, 16, range(24), end, gaps=0.1),
        "bare.py": BARE_TYPER,
    }
    for count in (20, 200):
        logs = (keeper.logbook(364, 100 + tank, end).splitlines()[1:] for tank in range(count))
        rows = (f"{row},t{tank}\n" for tank, log in enumerate(logs) for row in log)
        files[f"{count}-tanks.csv"] = "date,event,value,tank\n" + "".join(rows)
    for count in (5, 50):
        tables = [pond_table(70, seed, last_day=end).splitlines() for seed in range(count)]
        rows = (f"{row},p{pond}\n" for pond, table in enumerate(tables) for row in table[1:])
        files[f"{count}-ponds.csv"] = f"{tables[0][0]},pond\n" + "".join(rows)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "year.xlsx").write_bytes(as_workbook({"Log": list(csv.reader(year.splitlines()))}))


def run_once(command, folder):
    """Seconds, and peak megabytes."""
    program, *words = shlex.split(command)
    completing = words == ["<tab>"]
    began = time.perf_counter()
    process = subprocess.Popen(
        [*PROGRAMS[program], *([] if completing else words)],
        cwd=folder,
        env=os.environ | (COMPLETING if completing else {}),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--data", type=Path, help=f"the folder that holds {PAPER}")
    parser.add_argument("--only", default="")
    parser.add_argument("--repeats", type=int, default=7)
    options = parser.parse_args()
    compileall.compile_dir(ROOT / "nitrate_cli", quiet=1)  # as an installed copy is

    @cache
    def best(command):
        first = run_once(command, folder)
        repeats = min(options.repeats - 1, int(6 / first[0]))
        return min([first, *(run_once(command, folder) for _ in range(repeats))])

    with tempfile.TemporaryDirectory() as name:
        write_inputs(folder := Path(name))
        if options.data:
            shutil.copy(options.data / PAPER, folder)
        for command, reference, most in CASES:
            if options.only in command and (options.data or not reference.startswith("forest")):
                (seconds, megabytes), (other, _) = best(command), best(reference)
                ratio = seconds / other
                verdict = "" if most is None else f"{'meets' if ratio <= most else 'MISSES'} {most}"
                figures = f"{seconds:6.2f} s {megabytes:4.0f} MB {ratio:6.2f} {verdict:12}"
                print(f"{figures} {command}  /  {reference} ({other:.2f} s)", flush=True)


if __name__ == "__main__":
    main()
