"""When to change water, and how much."""

import math
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from nitrate_cli.inference.mixture import Marginal, Mixture
from nitrate_cli.model.actions import Change, Dose
from nitrate_cli.model.belief import NITRATE, RATE, TAP, Array
from nitrate_cli.tanks.forecast import LOOK_AHEAD_DAYS, NO_CHANGES, days_ahead, first_day, risks
from nitrate_cli.tanks.standing import Standing

USUAL_ROUTINES = (3, 7, 14)
LARGEST_STEP = 0.5  # more at once is a shock to fish
MOST_PERCENT = 90
_SETTLING_DAYS = 28  # a routine takes weeks to reach its peak, and the rate drifts meanwhile


class NextChange(NamedTuple):
    day: date
    share: float | None  # None where no change is enough
    lasts: int  # days
    overdue: bool


class NextDose(NamedTuple):
    day: date
    ppm: float
    lasts: int
    overdue: bool


class Routine(NamedTuple):
    every_days: int
    share: float | None  # None where no change is enough
    peak: tuple[float, float, float] | None  # with its low and high


class Blend(NamedTuple):
    ro_share: float
    routine: Routine


class Plan(NamedTuple):
    risk: float
    change: NextChange | None  # None where none is due within the look-ahead
    dose: NextDose | None
    routines: list[Routine]
    main_routine: Routine
    blend: Blend | None  # what would work, where the tap water stands in the way
    tap: tuple[float, float, float]


def make_plan(present: Standing, risk: float, interval: float, every: int | None = None) -> Plan:
    lasts, tap_share = every or 7, present.tank.settings.source
    path = list(days_ahead(present, LOOK_AHEAD_DAYS, NO_CHANGES))
    above, below = risks(present, path)
    routines = [
        _routine(present, days, tap_share, risk, interval)
        for days in ((every,) if every else USUAL_ROUTINES)
    ]
    main = next(routine for routine in routines if routine.every_days == lasts)
    return Plan(
        risk,
        _next_change(present, path, above, risk, lasts),
        _next_dose(present, path, below, risk, lasts),
        routines,
        main,
        _blend(present, main, risk, interval),
        present.mixture.marginal(TAP).estimate(interval).at(()),
    )


def in_steps(share: float) -> tuple[int, float]:
    """How many equal changes of at most half add up to this one, and the size of each."""
    steps = max(1, math.ceil(math.log(1 - share) / math.log(1 - LARGEST_STEP) - 1e-9))
    return steps, math.ceil(round(100 * (1 - (1 - share) ** (1 / steps)), 6)) / 100


def _last_safe_day(chances: Array, risk: float) -> tuple[int, bool] | None:
    """The day, and whether even that one is already too late."""
    unsafe = first_day(chances, math.nextafter(risk, 1))
    return None if unsafe is None else (max(unsafe - 1, 0), unsafe == 0)


def _next_change(
    present: Standing, path: Sequence[Mixture], above: Array, risk: float, lasts: int
) -> NextChange | None:
    if (due := _last_safe_day(above, risk)) is None:
        return None
    day, overdue = due
    shares = np.arange(5, MOST_PERCENT + 1, 5) / 100
    changed = [present.after(path[day], action=Change(share)) for share in shares]
    at_once = risks(present, changed).above
    for days in sorted({lasts, min(lasts, USUAL_ROUTINES[0])}, reverse=True):
        later = risks(present, [present.after(mixture, days) for mixture in changed]).above
        if (enough := shares[np.maximum(at_once, later) <= risk]).size:
            return NextChange(present.day + timedelta(day), float(enough[0]), days, overdue)
    return NextChange(present.day + timedelta(day), None, lasts, overdue)


def _next_dose(
    present: Standing, path: Sequence[Mixture], below: Array, risk: float, lasts: int
) -> NextDose | None:
    if present.limit.low is None or (due := _last_safe_day(below, risk)) is None:
        return None
    day, overdue = due
    step = 0.5 if present.limit.low > 2 else 0.1
    # Each round adds what is still missing: plants that had run out take up some of a dose.
    ppm = 0.0
    for _ in range(20):
        dosed = present.after(path[day], action=Dose(ppm))
        ends = (dosed, present.after(dosed, lasts))
        missing = present.limit.low - min(
            float(end.marginal(NITRATE).quantile(risk)) for end in ends
        )
        if missing <= 0 and ppm:
            break
        ppm += step * max(math.ceil(missing / step), 1)
    return NextDose(present.day + timedelta(day), ppm, lasts, overdue)


def _routine(
    present: Standing, days: int, tap_share: float, risk: float, interval: float
) -> Routine:
    (mean, _), weights = present.mixture
    cov = present.after(present.mixture, _SETTLING_DAYS).belief.cov
    rate = Marginal(mean[RATE].ravel(), cov[RATE, RATE].ravel(), weights.ravel())
    now = present.mixture.marginal(NITRATE)
    left_alone = Routine(days, 0.0, now.estimate(interval).at(()))
    rising = rate.chance_above(1e-9)
    if rising <= risk:
        return left_alone

    # Changing a share f every Δ weeks settles at a peak of T + rΔ/f
    shares = np.arange(1, MOST_PERCENT + 1) / 100
    reach = (days / 7 / shares)[:, None]
    peaks = Marginal(
        tap_share * mean[TAP].ravel() + reach * rate.means,
        tap_share**2 * cov[TAP, TAP].ravel()
        + 2 * tap_share * reach * cov[RATE, TAP].ravel()
        + reach**2 * rate.variances,
        rate.weights,
    )
    enough = np.flatnonzero(peaks.chance_above(present.limit.high + 1e-9) <= risk)
    if not enough.size:
        # Where plants probably keep a tank low, tap water near the limit would only do harm.
        kept_low = rising < 0.5 and now.chance_above(present.limit.high) <= risk
        return left_alone if kept_low else Routine(days, None, None)
    peak = Marginal(peaks.means[enough[0]], peaks.variances[enough[0]], rate.weights)
    return Routine(days, float(shares[enough[0]]), peak.estimate(interval).at(()))


def _blend(present: Standing, main: Routine, risk: float, interval: float) -> Blend | None:
    """The least RO water that makes the routine work, in one step if that can be done."""
    if main.share is not None:
        return None
    blends = [
        Blend(tenths / 10, _routine(present, main.every_days, 1 - tenths / 10, risk, interval))
        for tenths in range(1, 11)
        if 1 - tenths / 10 < present.tank.settings.source - 1e-9
    ]
    working = [blend for blend in blends if blend.routine.share is not None]
    gentle = [blend for blend in working if (blend.routine.share or 0) <= LARGEST_STEP]
    return next(iter(gentle or working), None)
