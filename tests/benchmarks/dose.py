"""Keep simulated planted tanks in a band for half a year, by doing just what `status` says.

    python -m tests.benchmarks.dose [--first SEED]

The plants use more nitrate than the fish make, so it must be dosed. Halfway through, a third of
the tanks lose most of their plants, which nobody logs. A rule of thumb keeps the same tanks.
"""

import argparse
import tempfile
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from nitrate_cli import Logbook
from tests.simulated.tanks import API_CHART, DEFAULT_CHART, SALIFERT_CHART, Kind, face_value

DAYS, TANKS, LOW, HIGH, START = 182, 60, 10, 30, date(2025, 1, 6)


class Planted:
    def __init__(self, seed):
        self.rng = rng = np.random.default_rng([seed, 4])
        made = rng.uniform(1, 6)
        chart = (API_CHART, DEFAULT_CHART, SALIFERT_CHART)[seed // 3 % 3]
        self.kind = Kind(chart, rng.uniform(0, 8), production=made, botched=0.03)
        self.kind = replace(self.kind, uptake=made + rng.uniform(2, 15))
        self.water, self.melts = self.kind.water(np.random.default_rng([seed, 5])), seed % 3 == 0
        self.water.nitrate[0] = rng.uniform(LOW / 2, HIGH)
        self.lines, self.tests = ["date,event,value"], 0
        self.levels, self.shares, self.doses = [], [], []
        self.log("kit", " ".join(chart))
        self.log("limit", f"{LOW} to {HIGH}")
        self.log("tap test", self.kind.read(self.water.tap[0], rng))

    @property
    def today(self):
        return START + timedelta(self.water.day)

    def days(self):
        for day in range(DAYS):
            if self.melts and day == DAYS // 2:
                self.water.kind = replace(self.kind, uptake=self.kind.uptake / 4)
            yield self.today
            self.levels.append(self.water.nitrate[0])
            self.water.pass_day()

    def log(self, event, value):
        self.lines.append(f"{self.today},{event},{value}")

    def test(self):
        self.tests += 1
        self.log("tank test", label := self.kind.read(self.water.nitrate[0], self.rng))
        return face_value(label)

    def change(self, share):
        self.water.change(share)
        self.shares.append(share)
        self.log("water change", f"{100 * share:g}%")

    def dose(self, ppm):
        self.water.nitrate += ppm
        self.doses.append(ppm)
        self.log("dose", f"{ppm:g} ppm")


def by_swatch(tank):
    """Test weekly, and dose to the middle of the band, or change half if it reads over it."""
    for day in tank.days():
        if day.weekday() == 0:
            if (reading := tank.test()) > HIGH:
                tank.change(0.5)
            elif reading < (LOW + HIGH) / 2:
                tank.dose((LOW + HIGH) / 2 - reading)


def by_status(tank):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tank.csv")
        logbook = Logbook(path)

        def status(day=None):
            path.write_text("\n".join([*tank.lines, ""]))
            return logbook.status(day or tank.today)[0]

        said = status()
        for day in tank.days():
            if day not in (said.next_test, said.change_on, said.dose_on):
                continue
            if (said := status()).next_test == day:
                tank.test()
                said = status()
            if said.change_on == day:
                tank.change(said.change_percent / 100)
                said = status()
            if said.dose_on == day:
                tank.dose(said.dose_ppm)
            said = status(day + timedelta(1))


def report(name, tanks):
    levels = np.array([tank.levels for tank in tanks])
    shares, doses = np.hstack([t.shares for t in tanks]), np.hstack([t.doses for t in tanks])
    print(
        f"{name:<20} over {np.mean(levels > HIGH):.1%}   under {np.mean(levels < LOW):.1%}   "
        f"highest {levels.max():.0f} ppm   largest dose {max(doses):.0f} ppm   "
        f"water {sum(shares) / levels.size * 7:.1%}   tests {np.mean([t.tests for t in tanks]):.1f}"
    )


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--first", type=int, default=0)
    first = parser.parse_args().first
    for name, rule in {"swatch": by_swatch, "status": by_status}.items():
        tanks = [Planted(seed) for seed in range(first, first + TANKS)]
        for tank in tanks:
            rule(tank)
        report(name, [tank for tank in tanks if not tank.melts])
        report(f"{name}, plants lost", [tank for tank in tanks if tank.melts])


if __name__ == "__main__":
    main()
