"""What the accuracy benchmarks share: asking the installed `nitrate`, and marking its answers."""

import argparse
import csv
import io
import subprocess
import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from tests.simulated.tanks import API_CHART, DEFAULT_CHART, SALIFERT_CHART, face_value

TODAY, DAYS_AHEAD, WARM_UP = date(2026, 1, 1), 14, 3
_KIT_NAMES = {DEFAULT_CHART: "default", API_CHART: "api", SALIFERT_CHART: "salifert"}


def parse_options(usage, *switches):
    """The benchmark's own options, and the command to run: any other options go to it."""
    parser = argparse.ArgumentParser(usage=usage, allow_abbrev=False)
    parser.add_argument("--command", default="nitrate")
    for switch in switches:
        parser.add_argument(switch, action="store_true")
    options, extra = parser.parse_known_args()
    return options, [options.command, *extra]


def kit_row(kind):
    return 0, "kit", _KIT_NAMES.get(kind.chart, " ".join(kind.chart))


def ask(command, logs, *words):
    """Each tank's rows. A log is its age in days and its (day, event, value); all end TODAY."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tanks.csv")
        with path.open("w", newline="") as file:
            out = csv.writer(file)
            out.writerow(["date", "tank", "event", "value"])
            for number, (age, rows) in enumerate(logs):
                out.writerows(
                    [TODAY + timedelta(day - age), f"t{number}", event, value]
                    for day, event, value, *_ in rows
                )
        call = [command[0], *words, path, "--as-of", TODAY, *command[1:], "--format", "csv"]
        done = subprocess.run(list(map(str, call)), capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    tanks = [[] for _ in logs]
    for row in csv.DictReader(io.StringIO(done.stdout)):
        tanks[int(row["tank"][1:])].append(row)
    return tanks


def estimate(command, cases):
    """The rows of `filter` and of the days ahead, for each kind and its tank."""
    logs = [(kind.days, [kit_row(kind), *tank.entries]) for kind, tank in cases]
    filtered = ask(command, logs, "filter")
    forecast = ask(command, logs, "forecast", "--days", DAYS_AHEAD)
    return [(past, ahead[-DAYS_AHEAD:]) for past, ahead in zip(filtered, forecast, strict=True)]


def measure(tanks, results):
    """Mean absolute errors, and how often each 90% range held, over all of these tanks."""
    tests, ahead = [], []
    for tank, (filtered, forecast) in zip(tanks, results, strict=True):
        pairs = zip(tank.entries, filtered, strict=True)
        tests += [(entry, row) for entry, row in pairs if entry.event == "tank test"][WARM_UP:]
        ahead += zip(tank.ahead, forecast, strict=True)
    figures = {
        "label": np.mean([abs(face_value(entry.value) - entry.nitrate) for entry, _ in tests]),
        "log score": np.mean([np.log(float(row["probability"])) for _, row in tests]),
    }
    for name, column, pairs in [
        ("nitrate", "nitrate", [(entry.nitrate, row) for entry, row in tests]),
        ("rate", "rate", [(entry.rate, row) for entry, row in tests]),
        ("forecast", "nitrate", ahead),
    ]:
        truth = np.array([value for value, _ in pairs])
        best, low, high = (
            np.array([float(row[column + end]) for _, row in pairs])
            for end in ("", "_low", "_high")
        )
        figures[name] = np.mean(abs(best - truth))
        figures[f"{name} held"] = np.mean((low <= truth) & (truth <= high))
    return {name: round(float(value), 4) for name, value in figures.items()}


def geometric_mean(ratios):
    return float(np.exp(np.mean(np.log(ratios))))
