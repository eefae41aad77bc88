"""The best that any method could do: a particle filter that knows the simulator.

It is told each kind's true production, uptake, tap level and reading error, which a real logbook
never states, so no product can beat it on average. `score` and `population` run it for
--write-limits.
"""

import numpy as np
from scipy.special import ndtr

from tests.benchmarks.scoring import DAYS_AHEAD, measure
from tests.simulated.tanks import boundaries

PARTICLES = 20_000


def likelihood(kind, label, level):
    at = kind.chart.index(label)
    low, high = boundaries(kind.chart)[at : at + 2]

    def given(seen):
        error = np.hypot(kind.sigma, kind.rho * seen)
        return ndtr((high - seen) / error) - ndtr((low - seen) / error)

    botched = 2 / 3 * given(level / 3) + 1 / 3 * given(level * 3)
    return (1 - kind.botched) * given(level) + kind.botched * botched + 1e-300


def follow(kind, entries):
    """Rows shaped like the product's `filter` and `forecast` output."""
    rng = np.random.default_rng(1_000_000)
    water, filtered, forecast = kind.water(rng, PARTICLES), [], []

    def summary():
        row = {}
        for name, values in {"nitrate": water.nitrate, "rate": water.rate}.items():
            quantiles = np.quantile(values, [0.5, 0.05, 0.95])
            row |= zip((name, f"{name}_low", f"{name}_high"), quantiles, strict=True)
        return row

    for entry in entries:
        while water.day < entry.day:
            water.pass_day()
        weights = np.ones(1)
        if entry.event == "water change":
            water.change(float(entry.value.rstrip("%")) / 100)
        else:
            tested = water.nitrate if entry.event == "tank test" else water.tap
            weights = likelihood(kind, entry.value, tested)
            points = (np.arange(PARTICLES) + rng.random()) / PARTICLES
            kept = np.searchsorted(np.cumsum(weights) / weights.sum(), points)
            for name in ("nitrate", "stock", "supply", "season"):
                setattr(water, name, getattr(water, name).take(kept, mode="clip"))
        filtered.append(summary() | {"probability": weights.mean()})
    while water.day < kind.days + DAYS_AHEAD:
        water.pass_day()
        if water.day > kind.days:
            forecast.append(summary())
    return filtered, forecast


def measure_limit(kind, tanks):
    return measure(tanks, [follow(kind, tank.entries) for tank in tanks])
