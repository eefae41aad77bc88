"""Score the installed `nitrate` on real ponds.

    python -m tests.benchmarks.ponds FOLDER             # forecasts, walking forward
    python -m tests.benchmarks.ponds FOLDER --later 6 --against OLD   # from other starting rows
    python -m tests.benchmarks.ponds FOLDER --dawns     # warnings of low oxygen
    python -m tests.benchmarks.ponds FOLDER --paper     # the findings of Zambrano et al. (2021)

The tables are other people's, so fetch them from GitHub into FOLDER:

    zambrano-on-site.xlsx   SmartSystems-UniAndes/FishFarming, "On-Site Measurements.xlsx"
    sensor-*.csv            fish-welfare-initiative/Data-Campaign-Data, under csv/: the ponds whose
                            rows begin at 2025-11-28 22:00, 2025-12-03 13:01 and 2025-12-13 16:30

Each starting row becomes a pond of its own, cut off there, so that no later row can leak.
"x 1.0.0" is the mean absolute error over that of release 1.0.0, as a geometric mean over the
variables. ponds.json holds that release's errors on these tables. For other tables or starting
rows, name its command with --against. "held" is how often each variable's 90% range held.
"""

import argparse
import io
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from nitrate_cli import PondTable

HERE, END = Path(__file__).parent, pd.Timestamp("2026-06-01")
PAPER, LEAST_OXYGEN = "zambrano-on-site.xlsx", 4


class Farm(NamedTuple):
    ponds: list[pd.DataFrame]
    rows_a_day: int
    first: int  # rows before the first forecast
    stride: int  # rows between forecasts


def hourly(file: Path) -> pd.DataFrame:
    table = pd.read_csv(file, index_col=0, parse_dates=True).iloc[:, :3]
    table.columns = ["oxygen", "pH", "temperature"]
    return table.replace(0, np.nan).resample("h").mean().round(3)  # a zero is a sensor's reset


def by_hand(file: Path) -> pd.DataFrame:
    sheet = pd.read_excel(file, engine="calamine").dropna(subset="Fecha")
    hours = pd.to_timedelta(np.where(sheet["Hora"].str.endswith("pm"), 17, 8), unit="h")
    names = [
        "air",
        "water",
        "oxygen",
        "pH",
        "conductivity",
        "ammonia",
        "ammonium",
        "nitrite",
        "alkalinity",
    ]
    values = sheet.iloc[:, 2:11].astype(float).set_axis(names, axis="columns")
    return values.set_axis(pd.DatetimeIndex(sheet["Fecha"] + hours))


def farms(folder: Path) -> dict[str, Farm]:
    sensors = [hourly(file) for file in sorted(folder.glob("sensor-*.csv"))]
    return {
        "sensors": Farm(sensors, 24, 168, 13),
        "paper": Farm([by_hand(folder / PAPER)], 2, 20, 1),
    }


def forecasts(farm: Farm, command: list[str]) -> pd.DataFrame:
    """A row for each reading one row, and one day, after each start."""
    pasts, readings = [], []
    for pond in farm.ponds:
        for start in range(farm.first, len(pond) - farm.rows_a_day, farm.stride):
            past = pond.iloc[max(start - 336, 0) : start]
            if past.iloc[-1].isna().all():
                continue
            name, shift = f"p{len(pasts)}", END - past.index[-1].normalize()
            pasts.append(past.shift(freq=shift).dropna(how="all").assign(pond=name))
            for rows in {1, farm.rows_a_day}:
                row = pond.iloc[start + rows - 1]
                readings += [(name, rows, row.name + shift, *cell) for cell in row.dropna().items()]
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "ponds.csv")
        pd.concat(pasts).to_csv(table, index_label="date")
        call = [command[0], "pond", "forecast", table, "--as-of", END.date(), "--days", 3]
        call = [*map(str, call), *command[1:], "--format", "csv"]
        done = subprocess.run(call, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    found = pd.read_csv(io.StringIO(done.stdout))
    found["date"] = pd.to_datetime(found.date).astype("M8[s]")
    truth = pd.DataFrame(readings, columns=["tank", "rows", "date", "variable", "reading"])
    truth = truth.astype({"date": "M8[s]"}).sort_values("date")
    both = pd.merge_asof(
        truth, found.sort_values("date"), on="date", by=["tank", "variable"], direction="nearest"
    )
    if both.value.isna().mean() > 0.1:  # a few variables have too few readings so far
        raise SystemExit(f"{both.value.isna().sum()} of {len(both)} readings have no forecast")
    return both.dropna(subset="value")


def measure(farms: dict[str, Farm], command: list[str]) -> dict[str, dict[str, list[float]]]:
    """For each farm and distance ahead, each variable's error and how often its range held."""
    figures = {}
    for name, farm in farms.items():
        found = forecasts(farm, command)
        found["error"] = abs(found.value - found.reading)
        found["held"] = found.reading.between(found.low - 1e-9, found.high + 1e-9)
        for rows, own in found.groupby("rows"):
            means = own.groupby("variable")[["error", "held"]].mean().round(5)
            figures[f"{name}, {'next row' if rows == 1 else 'next day'}"] = means.T.to_dict("list")
    return figures


def report(figures: dict, released: dict) -> None:
    for name, own in figures.items():
        logs = [np.log(error / released[name][variable][0]) for variable, (error, _) in own.items()]
        held = " ".join(f"{share:.0%}" for _, share in own.values())
        print(f"{name:<20}{np.exp(np.mean(logs)):6.3f} x 1.0.0   held {held}")


def dawns(farm: Farm) -> None:
    """At 18:00 after a day with no low oxygen: did it alert, and did the next day have any?"""
    outcomes = []
    for pond in farm.ponds:
        for row in np.flatnonzero(pond.index.hour == 18):
            past, coming = pond.iloc[: row + 1], pond.oxygen.iloc[row + 1 : row + 25]
            day = past.oxygen.iloc[-24:]
            if row >= 72 and min(day.count(), coming.count()) >= 20 and day.min() >= LEAST_OXYGEN:
                with tempfile.TemporaryDirectory() as folder:
                    past.to_csv(table := Path(folder, "pond.csv"), index_label="date")
                    status = PondTable(table).status(as_of=past.index[-1].date())[0]
                outcomes.append((coming.min() < LEAST_OXYGEN, "forecast" in status.reasons))
    low, warned = np.array(outcomes).T
    print(f"Warned of {(low & warned).sum()} of {low.sum()} low days that followed a quiet one,")
    print(f"and on {(~low & warned).sum()} of the {(~low).sum()} other quiet evenings.")


def output(*command: object) -> str:
    call = list(map(str, command))
    return subprocess.run(call, capture_output=True, text=True, check=True).stdout


def week_ahead(pond: pd.DataFrame, model: str) -> pd.DataFrame:
    """By step: the error over that of the mean so far, and how often the 90% range held."""
    errors, errors_of_the_mean, held = [], [], []
    for known in range(20, len(pond) - 13):
        past, truth = pond.iloc[:known], pond.iloc[known : known + 14].to_numpy()
        with tempfile.TemporaryDirectory() as folder:
            past.to_csv(table := Path(folder, "pond.csv"), index_label="date")
            (part,) = PondTable(table).forecast(as_of=past.index[-1].date(), model=model)
        assert part.ahead.times.equals(pond.index[known : known + 14])
        value, low, high = part.ahead.band
        errors.append(abs(value - truth))
        errors_of_the_mean.append(abs(truth - past.mean().to_numpy()))
        held.append((low <= truth) & (truth <= high))
    ratios = np.mean(errors, axis=0) / np.mean(errors_of_the_mean, axis=0)
    return pd.DataFrame(
        {"error": np.exp(np.log(ratios).mean(axis=1)), "held": np.mean(held, axis=(0, 2))},
        index=range(1, 15),
    )


def reproduce(folder: Path, command: str) -> None:
    def scored(*options: str) -> pd.DataFrame:
        text = output(command, "baseline-ml", folder / PAPER, "--format", "csv", *options)
        return pd.read_csv(io.StringIO(text))

    script = output(sys.executable, HERE / "forest_script.py", folder, "walk-forward")
    forest = np.array([float(line.split()[0]) for line in script.splitlines()])
    rows = scored("--warm-up", "20", "--predictions")
    rows["error"] = abs(rows.predicted - rows.observed)
    print("Walk-forward MAE over forest_script.py's, as a geometric mean:")
    for model, own in rows.groupby("model", sort=False):
        ratios = own.groupby("variable", sort=False).error.mean() / forest
        print(f"  {model:12}{np.exp(np.log(ratios).mean()):.4f}")
    ours = rows[rows.model == "state-space"]
    print(f"90% ranges held: {ours.observed.between(ours.low, ours.high).mean():.1%}")

    paper = ["--protocol", "paper", "--lags", "2"]
    print(scored(*paper, "--target", "oxigeno", "--runs", "1000").round(2).to_string(index=False))
    for task in ("forecast", "estimate"):
        print(
            task,
            scored(*paper, "--models", "forest", "--task", task).round(2).to_string(),
            sep="\n",
        )
    five = ["estanque", "oxigeno", "pH", "NH4", "alcalinidad"]
    fewer = scored(*paper, "--models", "forest", *(f"--using={name}" for name in five))
    print("forecast from five variables", fewer.round(3).to_string(), sep="\n")

    for model in ("forest", "state-space"):
        steps = week_ahead(by_hand(folder / PAPER), model)
        print(f"a week ahead, {model}", steps.T.round(2).to_string(), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--command", default="nitrate")
    parser.add_argument("--against")
    parser.add_argument("--later", type=int, default=0)
    parser.add_argument("--dawns", action="store_true")
    parser.add_argument("--paper", action="store_true")
    options, extra = parser.parse_known_args()  # any others go to `nitrate pond forecast`
    if options.later and not options.against:
        parser.error("--later needs --against, since ponds.json holds only the usual rows")
    if options.paper:
        reproduce(options.folder, options.command)
    elif options.dawns:
        dawns(farms(options.folder)["sensors"])
    else:
        chosen = {
            name: farm._replace(first=farm.first + options.later)
            for name, farm in farms(options.folder).items()
        }
        released = json.loads((HERE / "ponds.json").read_text())
        if options.against:
            released = measure(chosen, [options.against])
        report(measure(chosen, [options.command, *extra]), released)


if __name__ == "__main__":
    main()
