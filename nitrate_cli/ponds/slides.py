"""A steady slide towards a limit, as a farmer sees it: a line through each day's worst reading.

The model is slow to believe in a trend after calm weeks, since most runs of moves soon turn
back. That makes for close forecasts, but for late warnings.
"""

from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd

from nitrate_cli.ponds.ammonia import Readings
from nitrate_cli.ponds.limits import Bound
from nitrate_cli.ponds.pond import DAY, HOUR, day_numbers, usual_gap
from nitrate_cli.ponds.prediction import student_quantiles

_FEWEST_DAYS, _MOST_DAYS = 4, 14  # with a reading
_STEADY, _MORE_IF_FEW = 2.5, 4  # standard errors of the slope; the second per degree of freedom
_SAME_HOUR = 3 * HOUR


class Slide(NamedTuple):
    bound: Bound
    since: date
    latest: float  # the last day's worst
    pace: float  # a day
    passes: date  # when the line does


def steady_slide(readings: Readings, bound: Bound, end: date, risk: float) -> Slide | None:
    """The steadiest one that passes the limit by `end` or by the next test, at that risk."""
    worst = _worst_of_each_day(readings, bound)
    if len(worst) < _FEWEST_DAYS or bound.is_passed_by(latest := float(worst.iloc[-1])):
        return None
    times = pd.DatetimeIndex(worst.index)
    room = (bound.level - worst.to_numpy()) * (1 if bound.is_most else -1)
    days, last = day_numbers(times), times[-1].date()
    ahead = np.array([max(end - last, usual_gap(times)) / DAY, 1])
    margin, slides = student_quantiles(np.array([risk]))[0], {}
    for first in range(len(worst) - _FEWEST_DAYS + 1):
        own = room[first:]
        # The last day must bear the line out, and a single step is no slide.
        if own[-1] > np.sort(own)[1] or len(set(own)) < 3:
            continue
        line, cov = np.polyfit(days[first:] - days[-1], own, 1, cov=True)
        pace, left = -line[0], line[1]
        steadiness = pace / (np.sqrt(cov[0, 0]) + 1e-12) / (_STEADY + _MORE_IF_FEW / (len(own) - 2))
        if steadiness > 1 and ahead @ line + margin * np.sqrt(ahead @ cov @ ahead) < -1e-9:
            passes = last + timedelta(int(max(left / pace, 0) + 1e-9) + 1)
            slides[steadiness] = Slide(bound, times[first].date(), latest, float(pace), passes)
    return slides[max(slides)] if slides else None


def _worst_of_each_day(readings: Readings, bound: Bound) -> Readings:
    """Without a day that has fewer readings than usual and none at the worst hour, such as dawn."""
    days = pd.DatetimeIndex(readings.index).normalize()
    readings = readings[days.isin(days.unique()[-_MOST_DAYS:])]
    if readings.empty:
        return readings
    times = pd.DatetimeIndex(readings.index)
    worst_time = times[int(readings.argmax() if bound.is_most else readings.argmin())]
    at_that_hour = times[(times - worst_time + _SAME_HOUR) % DAY <= pd.Timedelta(2 * _SAME_HOUR)]
    by_day = readings.groupby(times.normalize())
    worst, counts = by_day.max() if bound.is_most else by_day.min(), by_day.size()
    return worst[(counts >= counts.median()) | worst.index.isin(at_that_hour.normalize())]
