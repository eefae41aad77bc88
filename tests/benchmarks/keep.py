"""Keep simulated tanks for a year by doing just what `nitrate status` says.

    python -m tests.benchmarks.keep     # other options go to `nitrate`; it takes minutes

The keeper tests on `next_test`, changes `change_percent` on `change_on`, and tests the tap
twice. Two rules of thumb keep the same tanks. `over` is the share of days over the limit, and
`water` the share of the tank changed in a week.
"""

from dataclasses import replace
from datetime import date
from itertools import count, islice

import numpy as np

from tests.benchmarks.population import draw
from tests.benchmarks.scoring import TODAY, ask, kit_row, parse_options
from tests.simulated.tanks import face_value

DAYS, TANKS = 364, 120


class Kept:
    """One tank, its logbook by day number, and what it has been through."""

    def __init__(self, kind, limit, seed):
        self.kind, self.limit = kind, limit
        self.water = kind.water(np.random.default_rng([seed, 2]))
        self.water.nitrate = np.minimum(self.water.nitrate, 0.7 * limit)
        self.eyes = np.random.default_rng([seed, 3])
        self.log = [kit_row(kind), (0, "limit", f"{limit:g}")]
        self.days_over, self.tests, self.shares = 0, [], []
        self.wait(0)
        self.test()

    def wait(self, days):
        for _ in range(min(days, DAYS - self.water.day)):
            self.water.pass_day()
            self.days_over += int(self.water.nitrate[0] > self.limit)
        if sum(event == "tap test" for _, event, _ in self.log) <= 2 * self.water.day / (DAYS + 1):
            self.read("tap test", self.water.tap[0])

    def read(self, event, concentration):
        self.log.append((self.water.day, event, self.kind.read(concentration, self.eyes)))
        return face_value(self.log[-1][2])

    def test(self):
        self.tests.append(self.read("tank test", self.water.nitrate[0]))

    def change(self, share):
        self.water.change(share)
        self.shares.append(share)
        self.log.append((self.water.day, "water change", f"{100 * share:g}%"))

    def did_today(self, event):
        return any(entry[:2] == (self.water.day, event) for entry in self.log[-4:])


def tanks():
    """Each limit is the lowest swatch that about a third of the water a week would hold."""

    def suitable():
        for seed in count():
            kind = replace(draw(seed)[0], days=DAYS, unlogged=0)
            net, labels = kind.production - kind.uptake, map(float, kind.chart[2:-1])
            limits = [label for label in labels if label >= 1.4 * (kind.tap + 3 * net)]
            if net > 0.5 and limits:
                yield Kept(kind, limits[0], seed)

    return list(islice(suitable(), TANKS))


def by_swatch(tank):
    """Test weekly, and change half when the swatch reads the limit."""
    while tank.water.day < DAYS:
        if tank.tests[-1] >= tank.limit:
            tank.change(0.5)
        tank.wait(7)
        tank.test()


def by_habit(tank):
    """Change weekly. Test every third week, and adjust the share."""
    share = 0.25
    while tank.water.day < DAYS:
        share = min(share + 0.1, 0.7) if tank.tests[-1] >= tank.limit else max(share - 0.05, 0.1)
        for _ in range(3):
            tank.change(share)
            tank.wait(7)
        tank.test()


def by_status(kept, command):
    def days_until(text):
        return (date.fromisoformat(text[:10]) - TODAY).days if text else DAYS

    while kept := [tank for tank in kept if tank.water.day < DAYS]:
        advice = ask(command, [(tank.water.day, tank.log) for tank in kept], "status")
        for tank, (row,) in zip(kept, advice, strict=True):
            test = max(days_until(row["next_test"]), tank.did_today("tank test"))
            change = max(days_until(row["change_on"]), tank.did_today("water change"))
            tank.wait(min(test, change))
            if tank.water.day == DAYS:
                continue
            if test <= change:
                tank.test()
            elif (share := float(row["change_percent"]) / 100) <= 0.5:
                tank.change(share)
            else:
                raise SystemExit(f"told to change {share:.0%} in one day")


def report(name, kept):
    over = np.array([tank.days_over / DAYS for tank in kept])
    found = {
        "over": float(over.mean()),
        "worst tenth": float(np.sort(over)[-len(over) // 10 :].mean()),
        "water": float(np.mean([sum(tank.shares) / 52 for tank in kept])),
        "tests": float(np.mean([len(tank.tests) for tank in kept])),
        "changes": float(np.mean([len(tank.shares) for tank in kept])),
    }
    cells = (f"{key} {value:{'.1%' if value < 1 else '.1f'}}" for key, value in found.items())
    print(f"{name:<7}", *cells, sep="   ")


def main():
    _, command = parse_options(__doc__)
    for name, rule in {"swatch": by_swatch, "habit": by_habit}.items():
        kept = tanks()
        for tank in kept:
            rule(tank)
        report(name, kept)
    kept = tanks()
    by_status(kept, command)
    report("status", kept)


if __name__ == "__main__":
    main()
