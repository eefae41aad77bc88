"""What is to be predicted, and what may be known when it is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from nitrate_cli.inference.filter import WEEK
from nitrate_cli.logbook.entries import Tank
from nitrate_cli.model.actions import Change, Dose, Test
from nitrate_cli.model.belief import Array
from nitrate_cli.ponds import state_space
from nitrate_cli.ponds.pond import Pond, day_numbers

_SAME_HOUR = 2 / 24


class Task(NamedTuple):
    variable: str
    times: pd.DatetimeIndex
    timed: bool
    target: Array  # NaN where it was not measured
    past: Array  # (rows, columns), of which a learner sees the last few rows
    known: Array  # (rows, columns), known at the row itself

    @property
    def measured(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.target)))

    def inputs(self, lags: int) -> Array:
        padded = np.vstack([np.full((lags, self.past.shape[1]), np.nan), self.past])
        rows = len(self.past)
        earlier = [padded[lags - lag : lags - lag + rows] for lag in range(1, lags + 1)]
        return np.hstack([*earlier, self.known])

    def last(self) -> Array:
        return pd.Series(self.target).ffill().shift().to_numpy()

    def yesterday(self) -> Array:
        """The value nearest to the same hour on the latest day that has one."""
        days, rows = day_numbers(self.times), np.flatnonzero(~np.isnan(self.target))
        measured, found = days[rows], np.full(len(days), np.nan)
        now, previous = measured[1:], np.arange(len(rows) - 1)
        wanted = now - np.ceil(now - measured[:-1] - _SAME_HOUR).clip(min=1)
        after = np.minimum(np.searchsorted(measured, wanted), previous)
        before = (after - 1).clip(min=0)
        nearest = np.where(wanted - measured[before] < abs(measured[after] - wanted), before, after)
        found[rows[1:]] = self.target[rows[nearest]]
        return found


def hours_of(times: pd.DatetimeIndex) -> Array:
    return np.asarray((day_numbers(times) % 1 * 24).round(6)[:, None])


def pond_task(pond: Pond, variable: str, using: Sequence[str], estimate: bool = False) -> Task:
    """The next row from earlier ones; or, to `estimate`, one variable from the others."""
    filled, known = pond.frame[list(using)].ffill(), hours_of(pond.times)
    if estimate:
        known = np.hstack([filled.drop(columns=variable, errors="ignore").to_numpy(), known])
        filled = filled[[]]
    return Task(
        variable, pond.times, pond.timed, pond.frame[variable].to_numpy(), filled.to_numpy(), known
    )


def state_space_predictions(pond: Pond, interval: float) -> dict[str, Array]:
    """For each variable: (3, rows) of prediction, low and high."""
    values = pond.frame.to_numpy()
    chances = np.array([0.5, (1 - interval) / 2, (1 + interval) / 2])
    found = state_space.with_rounded_median(
        state_space.predict(day_numbers(pond.times), values, chances), values
    )
    return {variable: found[:, :, at] for at, variable in enumerate(pond.variables)}


def tank_task(tank: Tank) -> Task:
    """The next reading, from earlier ones, the time since, and what was done in it."""
    rows, kept, dosed, tap = [], 1.0, 0.0, np.nan
    previous, level = tank.tests[0][0].when, np.nan
    for entry in tank.entries:
        match entry.action:
            case Change(share):
                kept *= 1 - share
            case Dose(ppm):
                dosed += ppm
            case Test(of_tap=True) as test:
                tap = test.face_value * entry.tap_share
            case Test() as test:
                weeks = (entry.when - previous) / WEEK
                rows.append((test.face_value, weeks, 1 - kept, dosed, tap, level * (1 - kept)))
                previous, level, kept, dosed = entry.when, test.face_value, 1.0, 0.0
    table = np.array(rows)
    times = pd.DatetimeIndex([entry.when for entry, _ in tank.tests])
    timed = any(entry.timed for entry, _ in tank.tests)
    return Task("nitrate", times, timed, table[:, 0], table[:, :3], table[:, 1:])
