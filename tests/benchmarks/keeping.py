"""Keep the simulated tanks of ../shared/tanks for a year, by three policies.

python -m tests.benchmarks.keeping

The keeper tests once a week. By `plan`, they then make its next change if it is due that week.
"""

import sys
from dataclasses import replace
from datetime import date, timedelta
from itertools import product
from multiprocessing import Pool
from pathlib import Path

import numpy as np
import pandas as pd
from nitrate_cli.tanks.plan import MOST_PERCENT, in_steps, make_plan

from nitrate_cli.model.parameters import Model
from nitrate_cli.tanks.standing import find_standing
from tests.building import tank_of

sys.path.append(str(Path(__file__).parents[3] / "shared" / "tanks"))
from simulate import KINDS, Water, read_chart

LIMITS = {
    "planted": 15,
    "jungle": 30,
    "community": 30,
    "goldfish": 40,
    "neglected": 40,
    "forgetful": 40,
}
RISK, TANKS, WEEKS, START = 0.1, 20, 52, date(2025, 1, 1)


def by_plan(log, today, reading, limit):
    """The changes to make this week by weekday, and whether the limit is called reachable."""
    tank = tank_of("\n".join(log), as_of=today)
    plan = make_plan(find_standing(tank, Model(), today), RISK, 0.9)
    reachable, change = plan.main_routine.share is not None, plan.change
    if change is None or (change.day - today).days >= 7:
        return {}, reachable
    first = (change.day - today).days
    steps, each = in_steps(change.share or MOST_PERCENT / 100)
    return dict.fromkeys(range(first, 7, change.lasts), [each] * steps), reachable


def fixed(log, today, reading, limit):
    return {0: [0.25]}, True


def by_swatch(log, today, reading, limit):
    return ({0: [0.5]} if float(reading.lstrip("<")) >= limit else {}), True


def keep(name, policy, seed):
    kind, limit = replace(KINDS[name], days=7 * WEEKS), LIMITS[name]
    rng = np.random.default_rng(1000 + seed)
    water, days = Water(kind, rng), []
    log = ["date,event,value", f"{START},kit,{kind.chart}", f"{START},limit,{limit}"]
    for week in range(WEEKS):
        today, reading = START + timedelta(weeks=week), read_chart(kind, water.nitrate[0], rng)
        if week % 8 == 0:
            log.append(f"{today},tap test,{read_chart(kind, water.tap[0], rng)}")
        log.append(f"{today},tank test,{reading}")
        changes, reachable = policy(log, today, reading, limit)
        for weekday in range(7):
            for share in changes.get(weekday, ()):
                water.change(share)
                log.append(f"{today + timedelta(weekday)},water change,{share:.0%}")
            water.pass_day()
            days.append((water.nitrate[0] > limit, reachable, sum(changes.get(weekday, ()))))
    return pd.DataFrame(days, columns=["over", "reachable", "water"]).assign(
        kind=name, policy=policy.__name__
    )


if __name__ == "__main__":
    with Pool() as pool:
        cases = product(LIMITS, (by_plan, fixed, by_swatch), range(TANKS))
        days = pd.concat(pool.starmap(keep, cases, chunksize=1))
    print("kind       limit policy     reachable  over then  over in all  water a week")
    for (name, policy), own in days.groupby(["kind", "policy"], sort=False):
        print(
            f"{name:<11}{LIMITS[name]:5} {policy:<10}{own.reachable.mean():10.0%}"
            f"{own.over[own.reachable].mean():11.1%}{own.over.mean():13.1%}"
            f"{7 * own.water.mean():14.0%}"
        )
    planned = days[(days.policy == "by_plan") & days.reachable]
    sys.exit(int(planned.groupby("kind").over.mean().max() > RISK))
