"""What the terminal's drawing and the plots both show."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from nitrate_cli.api.tank_results import TankForecast
from nitrate_cli.inference.filter import WEEK
from nitrate_cli.inference.mixture import Estimate
from nitrate_cli.logbook.events import Event
from nitrate_cli.model.actions import Test
from nitrate_cli.model.belief import Array
from nitrate_cli.tanks.forecast import Forecast
from nitrate_cli.tanks.standing import Standing
from nitrate_cli.tanks.track import Track


class Curve(NamedTuple):
    times: list[datetime]
    nitrate: Array  # (3, times): the estimate, its low and its high
    rate: Array


def outlook_curve(found: TankForecast) -> Curve:
    """The last weeks, then the days ahead."""
    from_the_start = found.past.entries[0].when <= found.standing.tank.tests[0][0].when
    return joined(past_curve(found.past, from_the_start), future_curve(found.standing, found.ahead))


def past_curve(track: Track, from_the_start: bool = True) -> Curve:
    times = [entry.when for entry in track.entries]
    sudden = [
        bool(flag) or not isinstance(entry.action, Test)
        for entry, flag in zip(track.entries, track.flags, strict=True)
    ]
    # Before the first tank test, the estimate is only the prior.
    first = next((at for at, e in enumerate(track.entries) if e.event is Event.TANK_TEST), 0)
    first = first if from_the_start else 0
    nitrate, rate = _band(track.nitrate)[:, first:], _band(track.rate)[:, first:]
    return _with_teeth(Curve(times[first:], nitrate, rate), sudden[first:])


def future_curve(standing: Standing, ahead: Forecast) -> Curve:
    times = [standing.start + timedelta(day) for day in range(len(ahead.days))]
    sudden = [
        day in ahead.changes or any(h.falls_on(day) for h in standing.all_habits)
        for day in ahead.days
    ]
    return _with_teeth(Curve(times, _band(ahead.nitrate), _band(ahead.rate)), sudden)


def joined(past: Curve, future: Curve) -> Curve:
    return Curve(
        past.times + future.times,
        np.hstack([past.nitrate, future.nitrate]),
        np.hstack([past.rate, future.rate]),
    )


def _band(estimate: Estimate) -> Array:
    return np.array([estimate.value, estimate.low, estimate.high])


def _with_teeth(curve: Curve, sudden: Sequence[bool]) -> Curve:
    """Run the line on at its rate up to each change or surprise, which then draws as a step."""
    teeth = [at for at in range(1, len(sudden)) if sudden[at]]
    before = [at - 1 for at in teeth]
    weeks = np.array([(curve.times[at] - curve.times[at - 1]) / WEEK for at in teeth])
    peaks = (curve.nitrate[:, before] + weeks * curve.rate[0, before]).clip(min=0)
    return Curve(
        sorted(curve.times + [curve.times[at] for at in teeth]),
        np.insert(curve.nitrate, teeth, peaks, axis=1),
        np.insert(curve.rate, teeth, curve.rate[:, before], axis=1),
    )
