"""A probe that has died often goes on showing one value."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pandas as pd

from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.model.belief import Array
from nitrate_cli.ponds.meanings import SATURATION
from nitrate_cli.ponds.pond import DAY, HOUR, Pond, usual_gap
from nitrate_cli.ponds.prediction import DENSE_GAP
from nitrate_cli.ponds.recording import Recording

_OXYGEN_RESTS = 6 * HOUR  # at the most, since it follows the sun; all else may rest for a day
_TIMES_USUAL = 4  # as many equal readings as a long run of the variable's own has
_RUNS_RECALLED, _ENOUGH_MOVES = 100, 3
_FLICKER, _KITS_STEP = 0.025, 0.5  # mg/L of oxygen
_USED_UP = 0.5  # mg/L of oxygen, under which it can truly stay for hours


class Stuck(NamedTuple):
    variable: str
    value: float
    since: datetime
    until: datetime | None  # None while it lasts


def stuck_spells(pond: Pond, variable: str) -> Iterator[Stuck]:
    """Each run of equal readings that lasts far longer than the variable ever rests."""
    readings = pond.readings(variable)
    values, times = readings.to_numpy(), pd.DatetimeIndex(readings.index)
    is_oxygen = pond.parameter(variable) is Parameter.OXYGEN
    if is_oxygen:
        values = np.array(list(accumulate(values.tolist(), _held)))
    starts = np.flatnonzero(np.diff(values, prepend=np.nan))
    runs, rest = np.diff(starts, append=len(values)), _OXYGEN_RESTS if is_oxygen else DAY
    is_long = times[starts + runs - 1] - times[starts] >= pd.Timedelta(rest)
    for at in np.flatnonzero(is_long & (runs > _TIMES_USUAL)).tolist():
        first, count = int(starts[at]), int(runs[at])
        own, earlier = times[first : first + count], runs[:at][-_RUNS_RECALLED:]
        long_run = int(np.quantile(earlier, 0.9, method="lower")) if at else 1
        if count <= _TIMES_USUAL * long_run or (gap := usual_gap(own)) * (count - 1) < rest:
            continue
        is_sensor = gap / DAY < DENSE_GAP
        if is_oxygen:
            is_percentage = pond.meanings[variable] == SATURATION
            is_probe = is_sensor or _is_a_meters(values[starts[:at]], is_percentage)
            is_stuck = is_probe and values[first] > _USED_UP
        else:  # a kit rightly repeats, even copied down a sensor's rows; so does a thermostat
            was_lively = is_sensor and at >= _ENOUGH_MOVES and gap * long_run < DAY / 2
            is_stuck = was_lively and not _has_faded(values[: first + 1])
        if is_stuck:
            until = own[-1] if first + count < len(values) else None
            yield Stuck(variable, float(values[first]), own[0], until)


def without_stuck(pond: Pond, spells: Sequence[Stuck]) -> Pond:
    """What a model may learn from. A variable that is still stuck has nothing to go on from."""
    if not spells:
        return pond
    frame = pond.frame.copy()
    for variable, _, since, until in spells:
        frame.loc[slice(since, until) if until else slice(None), variable] = np.nan
    return pond._replace(frame=frame.dropna(how="all").dropna(how="all", axis="columns"))


def _held(held: float, oxygen: float) -> float:
    return held if abs(oxygen - held) < _FLICKER else oxygen


def _has_faded(values: Array) -> bool:
    """Whether it came gently down to the least that it has shown, as ammonia does to zero."""
    step = Recording.of(values[:, None], np.array([False])).step[-1, 0]
    return bool(values[-1] == values.min() and values[-2] - values[-1] < 2.5 * step)


def _is_a_meters(earlier: Array, is_percentage: bool) -> bool:
    """Whether several of the oxygen's last ten values are finer than a kit's."""
    return bool(np.sum(is_percentage | (earlier[-10:] % _KITS_STEP != 0)) >= _ENOUGH_MOVES)
