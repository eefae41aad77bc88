"""What is to be predicted, and what may be known when it is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from nitrate_cli.inference.filter import WEEK
from nitrate_cli.logbook.entries import Tank
from nitrate_cli.logbook.events import Event
from nitrate_cli.model.actions import Change, Dose, Test
from nitrate_cli.model.belief import Array
from nitrate_cli.model.parameters import Model
from nitrate_cli.ponds.pond import Pond, day_numbers
from nitrate_cli.ponds.prediction import walk_forward
from nitrate_cli.tanks.track import predicted_readings

_SAME_HOUR = 2 / 24
_TESTS_RECALLED = 40  # the filter has all but forgotten older ones


class Task(NamedTuple):
    variable: str
    times: pd.DatetimeIndex
    timed: bool
    target: Array  # NaN where it was not measured
    past: Array  # (rows, columns), of which a learner sees the last few rows
    known: Array  # (rows, columns), known at the row itself
    ahead: int = 1  # how many rows before the target's the past ends

    @property
    def measured(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.target)))

    def inputs(self, lags: int) -> Array:
        padded = np.vstack([np.full((lags + self.ahead, self.past.shape[1]), np.nan), self.past])
        earlier = [padded[lags - lag :][: len(self.past)] for lag in range(lags)]
        return np.hstack([*earlier, self.known])

    def last(self) -> Array:
        return pd.Series(self.target).ffill().shift(self.ahead).to_numpy()

    def yesterday(self) -> Array:
        """The value nearest to the same hour on the latest day that has one."""
        days, rows = day_numbers(self.times), np.flatnonzero(~np.isnan(self.target))
        measured, found = days[rows], np.full(len(days), np.nan)
        previous = np.searchsorted(rows, rows - self.ahead, "right") - 1
        later, previous = rows[previous >= 0], previous[previous >= 0]
        wanted = days[later] - np.ceil(days[later] - measured[previous] - _SAME_HOUR).clip(min=1)
        after = np.minimum(np.searchsorted(measured, wanted), previous)
        before = (after - 1).clip(min=0)
        nearest = np.where(wanted - measured[before] < abs(measured[after] - wanted), before, after)
        found[later] = self.target[rows[nearest]]
        return found


def hours_of(times: pd.DatetimeIndex) -> Array:
    return np.asarray((day_numbers(times) % 1 * 24).round(6)[:, None])


def pond_task(
    pond: Pond, variable: str, using: Sequence[str], estimate: bool = False, ahead: int = 1
) -> Task:
    """A row from earlier ones; or, to `estimate`, one variable from the others."""
    filled, known = pond.frame[list(using)].ffill(), hours_of(pond.times)
    if estimate:
        known = np.hstack([filled.drop(columns=variable, errors="ignore").to_numpy(), known])
        filled = filled[[]]
    return Task(
        variable,
        pond.times,
        pond.timed,
        pond.frame[variable].to_numpy(),
        filled.to_numpy(),
        known,
        ahead,
    )


def state_space_predictions(pond: Pond, interval: float, ahead: int) -> dict[str, Array]:
    """For each variable: (3, rows) of prediction, low and high."""
    days, values = day_numbers(pond.times), pond.frame.to_numpy()
    found = walk_forward(days, values, pond.signed, interval, ahead)
    return {variable: found[:, :, at] for at, variable in enumerate(pond.variables)}


def filter_predictions(tank: Tank, model: Model, interval: float, ahead: int) -> Array:
    """(3, tests). Looking further ahead, the filter knows of changes since, but of no tank test."""
    if ahead == 1:
        return predicted_readings(tank, model, interval)
    entries = tank.entries
    tests = [at for at, entry in enumerate(entries) if entry.event is Event.TANK_TEST]
    found = np.full((3, len(tests)), np.nan)
    for row in range(ahead, len(tests)):
        first = tests[row - ahead - _TESTS_RECALLED] if row - ahead > _TESTS_RECALLED else 0
        hidden = tests[row - ahead + 1 : row]
        known = [entries[at] for at in range(first, tests[row] + 1) if at not in hidden]
        found[:, row] = predicted_readings(tank._replace(entries=known), model, interval)[:, -1]
    return found


def tank_task(tank: Tank, ahead: int) -> Task:
    """A reading, from earlier ones, the time since, and what was done in it."""
    rows, kept, dosed, tap = [], 1.0, 0.0, np.nan
    previous = tank.tests[0][0].when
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
                rows.append((test.face_value, weeks, 1 - kept, dosed, tap))
                previous, kept, dosed = entry.when, 1.0, 0.0
    table = np.array(rows)
    gaps = pd.DataFrame(table, columns=["level", "weeks", "changed", "dosed", "tap"])
    since = gaps.rolling(ahead, min_periods=1)
    changed = since.changed.apply(lambda shares: 1 - np.prod(1 - shares), raw=True)
    removed = gaps.level.shift(ahead) * changed
    known = np.column_stack([since.weeks.sum(), changed, since.dosed.sum(), gaps.tap, removed])
    times = pd.DatetimeIndex([entry.when for entry, _ in tank.tests])
    timed = any(entry.timed for entry, _ in tank.tests)
    return Task("nitrate", times, timed, table[:, 0], table[:, :3], known, ahead)
