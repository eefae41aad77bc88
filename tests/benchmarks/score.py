"""Score the installed `nitrate` against the truth of seven kinds of simulated tank.

    python -m tests.benchmarks.score                  # the default model
    python -m tests.benchmarks.score --model basic    # other options go to `nitrate`
    python -m tests.benchmarks.score --write-limits   # work out score.json again (minutes)

Errors are mean absolute errors, in ppm and ppm a week, at each tank test after the third;
`forecast` is over the 14 days after the logbook ends. `x limit` divides an error by that of
limit.py, and `x label` by that of taking each swatch's label as the truth. `held` is how often
the 90% range held the truth.
"""

import json
from pathlib import Path

from tests.benchmarks.limit import measure_limit
from tests.benchmarks.scoring import DAYS_AHEAD, estimate, geometric_mean, measure, parse_options
from tests.simulated.tanks import API_CHART, DEFAULT_CHART, Kind

LIMITS, SEEDS = Path(__file__).with_suffix(".json"), range(60)
_COLUMNS = "chart production uptake tap share change_days test_days sigma rho botched"


def _kind(*row, **others):
    return Kind(**dict(zip(_COLUMNS.split(), row, strict=True)), **others)


KINDS = {
    "planted": _kind(DEFAULT_CHART, 3.0, 2.6, 3.0, 0.25, 7, 5, 0.7, 0.15, 0.02),
    "jungle": _kind(DEFAULT_CHART, 1.5, 4.0, 18.0, 0.40, 7, 5, 0.7, 0.15, 0.02),
    "community": _kind(DEFAULT_CHART, 7.0, 1.5, 5.0, 0.30, 7, 6, 1.0, 0.20, 0.02),
    "goldfish": _kind(API_CHART, 18.0, 0.0, 20.0, 0.40, 7, 7, 1.5, 0.20, 0.03),
    "neglected": _kind(API_CHART, 6.0, 1.0, 8.0, 0.40, 21, 10, 1.5, 0.15, 0.02),
    "newcomer": _kind(API_CHART, 8.0, 1.0, 5.0, 0.30, 7, 4, 1.5, 0.20, 0.03, days=56),
    "forgetful": _kind(API_CHART, 10.0, 1.0, 5.0, 0.30, 14, 5, 1.5, 0.20, 0.02, unlogged=0.4),
}
ERRORS = ("nitrate", "rate", "forecast")


def report(figures, limits):
    heads = "".join(f"{name:>10} x limit  held" for name in ERRORS)
    print(f"{'kind':<11}x label{heads}  log score (limit)")
    for name, got in figures.items():
        best = limits[name]
        cells = "".join(
            f"{got[e]:10.2f}{got[e] / best[e]:8.2f}{got[f'{e} held']:6.0%}" for e in ERRORS
        )
        scores = f"{got['log score']:11.2f} ({best['log score']:.2f})"
        print(f"{name:<11}{got['nitrate'] / got['label']:7.2f}{cells}{scores}")
    means = {e: geometric_mean([figures[k][e] / limits[k][e] for k in figures]) for e in ERRORS}
    print("mean x limit:", ", ".join(f"{e} {ratio:.3f}" for e, ratio in means.items()))


def main():
    options, command = parse_options(__doc__, "--write-limits")
    figures = {}
    for name, kind in KINDS.items():
        tanks = [kind.simulate(kind.days, seed, DAYS_AHEAD) for seed in SEEDS]
        if options.write_limits:
            figures[name] = measure_limit(kind, tanks)
        else:
            figures[name] = measure(tanks, estimate(command, [(kind, tank) for tank in tanks]))
    if options.write_limits:
        LIMITS.write_text(json.dumps(figures, indent=1) + "\n")
    else:
        report(figures, json.loads(LIMITS.read_text()))


if __name__ == "__main__":
    main()
