"""Score the installed `nitrate` on simulated tanks of every sort, each of a kind of its own.

    python -m tests.benchmarks.population                  # other options go to `nitrate`
    python -m tests.benchmarks.population --write-limits   # work out population.json (minutes)

A model can be tuned to the seven kinds of `score`. Here the stock, plants, tap water, routine,
chart and keeper are all drawn afresh for each tank. An error is a tank's mean absolute error;
`x label` and `x limit` are geometric means of its ratios, as `score` defines them. The limit is
told each tank's kind, which says most about the rate, so the rate is scored only by how often its
range held.
"""

import json
from multiprocessing import Pool
from pathlib import Path

import numpy as np

from tests.benchmarks.limit import measure_limit
from tests.benchmarks.scoring import DAYS_AHEAD, estimate, geometric_mean, measure, parse_options
from tests.simulated.tanks import API_CHART, DEFAULT_CHART, SALIFERT_CHART, Kind

LIMITS, SEEDS = Path(__file__).with_suffix(".json"), range(400)
_OTHER_CHARTS = "0 10 25 50 100 250", "0 20 40 80 160 200", "0 0.2 0.5 1 2.5 5 10"
CHARTS = [DEFAULT_CHART, API_CHART, SALIFERT_CHART, *(tuple(c.split()) for c in _OTHER_CHARTS)]
SLICES = {
    "all": lambda kind, tank: True,
    "under 5 ppm": lambda kind, tank: level(tank) < 5,
    "over 50 ppm": lambda kind, tank: level(tank) > 50,
    "short log": lambda kind, tank: kind.days < 120,
    "rare tests": lambda kind, tank: kind.test_days > 9,
    "careful": lambda kind, tank: kind.rho < 0.12,
    "careless": lambda kind, tank: kind.rho > 0.22,
    "much water": lambda kind, tank: kind.share * 7 / kind.change_days > 0.6,
    "unlogged": lambda kind, tank: kind.unlogged > 0,
}


def level(tank):
    return np.median([entry.nitrate for entry in tank.entries])


def draw(seed):
    """A kind, and a tank of that kind."""
    rng = np.random.default_rng([seed, 1])

    def between(low, high):
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    while True:
        production, share = between(0.5, 50), rng.uniform(0.1, 0.65)
        uptake = production * between(0.1, 2.5) * (rng.random() < 0.6)
        tap, change_days = between(1, 45) * (rng.random() < 0.75), round(between(3, 24))
        chart = CHARTS[rng.integers(len(CHARTS))]
        step, top = float(chart[1]), float(chart[-1])
        kind = Kind(
            chart,
            tap,
            share,
            change_days,
            test_days=between(3, 16),
            sigma=step * between(0.15, 0.7),
            rho=between(0.08, 0.3),
            botched=rng.uniform(0, 0.05),
            production=production,
            uptake=uptake,
            days=round(between(60, 700)),
            unlogged=between(0.1, 0.6) * (rng.random() < 0.2),
        )
        tank = kind.simulate(kind.days, int(rng.integers(2**31)), DAYS_AHEAD)
        tests = sum(entry.event == "tank test" for entry in tank.entries)
        if tests >= 7 and step <= level(tank) <= 0.7 * top:  # keepers buy a kit that suits
            return kind, tank


def limit_of(kind, tank):
    best = measure_limit(kind, [tank])
    return [best["nitrate"], best["forecast"]]


def report(cases, results, limits):
    each = [measure([tank], [result]) for (_, tank), result in zip(cases, results, strict=True)]
    got = {name: np.array([figures[name] for figures in each]) for name in each[0]}
    best = np.array(limits)
    ratios = {
        "x label": got["nitrate"] / got["label"],
        "x limit": got["nitrate"] / best[:, 0],
        "forecast x limit": got["forecast"] / best[:, 1],
    }
    shares = {name: got[name] for name in ("nitrate held", "rate held", "forecast held")}
    print(f"{'slice':<13}tanks", *ratios, *shares, sep="  ")
    for name, belongs in SLICES.items():
        chosen = np.array([belongs(*case) for case in cases])
        cells = [f"{geometric_mean(ratios[key][chosen]):{len(key)}.3f}" for key in ratios]
        cells += [f"{shares[key][chosen].mean():{len(key)}.1%}" for key in shares]
        print(f"{name:<13}{chosen.sum():5}", *cells, sep="  ")


def main():
    options, command = parse_options(__doc__, "--write-limits")
    cases = [draw(seed) for seed in SEEDS]
    if options.write_limits:
        with Pool() as pool:
            LIMITS.write_text(json.dumps(pool.starmap(limit_of, cases, chunksize=4)) + "\n")
    else:
        report(cases, estimate(command, cases), json.loads(LIMITS.read_text()))


if __name__ == "__main__":
    main()
