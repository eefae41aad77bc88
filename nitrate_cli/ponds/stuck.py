"""A probe that has died often goes on showing its last value."""

from datetime import datetime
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
_RUNS_RECALLED = 100
_KITS_STEP = 0.5  # mg/L of oxygen


class Stuck(NamedTuple):
    variable: str
    since: datetime
    value: float


def stuck_probe(pond: Pond, variable: str) -> Stuck | None:
    """Where the latest readings have been equal for far longer than the variable ever rests."""
    readings = pond.readings(variable)
    values, times = readings.to_numpy(), pd.DatetimeIndex(readings.index)
    starts = np.flatnonzero(np.diff(values, prepend=np.nan))
    runs = np.diff(starts[-_RUNS_RECALLED:])
    long_run = np.quantile(runs, 0.9, method="lower") if runs.size else 1
    if not starts.size or len(values) - (first := starts[-1]) <= _TIMES_USUAL * long_run:
        return None

    gap = usual_gap(times[first:])
    is_sensor, span = gap / DAY < DENSE_GAP, gap * int(len(values) - first - 1)
    if pond.parameter(variable) is not Parameter.OXYGEN:
        # Kits rightly repeat, and so does what a thermostat has always held.
        is_stuck = is_sensor and span >= DAY and first > 0 and not _has_faded(values, first)
    elif is_sensor:
        is_stuck = span >= _OXYGEN_RESTS
    else:
        is_stuck = _is_a_meters(values[starts[:-1]], pond.meanings[variable] == SATURATION)
    return Stuck(variable, times[first], float(values[-1])) if is_stuck else None


def _has_faded(values: Array, first: int) -> bool:
    """Whether it came gently down to the least that it shows, as ammonia does to zero."""
    step = Recording.of(values[:, None], np.array([False])).step[-1, 0]
    return bool(values[-1] == values.min() and values[first - 1] - values[-1] < 2.5 * step)


def _is_a_meters(earlier: Array, is_percentage: bool) -> bool:
    """Whether several of the oxygen's last ten values are finer than a kit's."""
    return bool(np.sum(is_percentage | (earlier[-10:] % _KITS_STEP != 0)) >= 3)
