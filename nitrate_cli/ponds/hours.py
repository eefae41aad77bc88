"""The two hours that best catch each day's extremes."""

from typing import NamedTuple

import numpy as np

from nitrate_cli.errors import refusal
from nitrate_cli.model.belief import Array
from nitrate_cli.ponds.pond import Pond, day_numbers

FEWEST_ROWS, FEWEST_HOURS = 8, 6
CURVE_HOURS = np.linspace(0, 24, 97)
_NEAR = 1.5  # hours: only times this close to a measurement are considered


class Cycle(NamedTuple):
    variable: str
    lowest_hour: int
    highest_hour: int
    swing: float
    regularity: float  # the share of its variation, apart from any trend, that the cycle explains
    caught: float  # the share of the swing between the two chosen hours
    hours: Array  # of the day, for each reading
    readings: Array  # less any trend
    curve: Array  # at each of CURVE_HOURS


class _Profile(NamedTuple):
    curve: Array
    regularity: float
    hours: Array
    readings: Array


class BestHours(NamedTuple):
    first: int
    second: int
    cycles: list[Cycle]


def best_hours(pond: Pond) -> BestHours:
    pond.require_rows(FEWEST_ROWS, "choosing hours")
    days = day_numbers(pond.times)
    distance = abs((np.arange(24)[:, None] - 24 * days + 12) % 24 - 12).min(axis=1)
    hours = np.flatnonzero(distance <= _NEAR)
    fits = {
        name: _daily_profile(days[known], column.to_numpy()[known])
        for name, column in pond.frame.items()
        if (known := column.notna().to_numpy()).sum() >= FEWEST_ROWS
        if len(set((days[known] % 1 * 12).astype(int))) >= FEWEST_HOURS and column.nunique() > 1
    }
    if not fits:
        raise refusal(
            pond.source,
            f"choosing hours needs rows at {FEWEST_HOURS} or more times of day, 2 hours apart.",
            "Measure every 3 hours for a day or two, and note the time.",
        )
    # (variables, hour, hour): the share of each swing that a pair of hours catches
    profiles = np.array([np.interp(hours, CURVE_HOURS, fit.curve) for fit in fits.values()])
    regularities = np.array([fit.regularity for fit in fits.values()])
    swings = np.ptp(profiles, axis=1)
    caught = (
        abs(profiles[:, :, None] - profiles[:, None, :]) / swings.clip(min=1e-12)[:, None, None]
    )
    first, second = sorted(divmod(int(np.tensordot(regularities, caught, 1).argmax()), len(hours)))
    cycles = [
        Cycle(
            str(name),
            int(hours[profiles[at].argmin()]),
            int(hours[profiles[at].argmax()]),
            float(swings[at]),
            float(regularities[at]),
            float(caught[at, first, second]),
            fit.hours,
            fit.readings,
            fit.curve,
        )
        for at, (name, fit) in enumerate(fits.items())
    ]
    return BestHours(int(hours[first]), int(hours[second]), cycles)


def _daily_profile(days: Array, values: Array) -> _Profile:
    """Two harmonics over a straight trend."""

    def waves(day: Array) -> Array:
        turns = 2 * np.pi * np.outer(day, [1, 2])
        return np.hstack([np.cos(turns), np.sin(turns)])

    # A slip of the pen, or an unknown error code, lies many times the daily swing from the rest.
    low, high = np.quantile(values, [0.1, 0.9], method="nearest")
    sane = abs(values - np.median(values)) <= 5 * (high - low) if high > low else slice(None)
    days, values = days[sane], values[sane]
    trend = np.column_stack([np.ones_like(days), days - days.mean()])
    design = np.hstack([waves(days), trend])
    fitted = np.linalg.lstsq(design, values)[0]
    left = np.sum((values - design @ fitted) ** 2)
    total = np.sum((values - trend @ np.linalg.lstsq(trend, values)[0]) ** 2)
    regularity = float(1 - left / total) if total > 1e-20 else 0.0
    curve = waves(CURVE_HOURS / 24) @ fitted[:4] + fitted[4]
    return _Profile(curve, regularity, days % 1 * 24, values - fitted[5] * trend[:, 1])
