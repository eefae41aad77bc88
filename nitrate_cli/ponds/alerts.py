"""Why a pond needs its farmer. No alert means that it was checked, and is fine."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd

from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.model.belief import Array
from nitrate_cli.ponds.ammonia import (
    FREE_AMMONIA,
    NEEDED,
    Readings,
    free_at_worst,
    highest,
    lacks_free,
)
from nitrate_cli.ponds.forecast import Outlook
from nitrate_cli.ponds.limits import Bound, Limits
from nitrate_cli.ponds.meanings import SATURATION, could_be_oxygen, deadly_hints, measuring
from nitrate_cli.ponds.notes import InNote
from nitrate_cli.ponds.pond import DAY, TOGETHER, BadCell, Pond, usual_gap
from nitrate_cli.ponds.slides import Slide, steady_slide
from nitrate_cli.ponds.stuck import Stuck, stuck_spells
from nitrate_cli.tanks.safety import AMMONIA_IN_CLEAN_WATER, ASSUMED_LIMITS, Water

OXYGEN_RISK = 0.1  # within a day, whatever risk is asked for
_CHANCES = np.linspace(0.005, 0.995, 100)
_FAR_PAST = 2  # times the limit, since the total moves between tests too
_WEEK = timedelta(weeks=1)


class Measured(NamedTuple):
    bound: Bound
    when: datetime
    value: float
    latest: float


class Expected(NamedTuple):
    bound: Bound
    when: datetime
    value: float
    chance: float


class Silent(NamedTuple):
    variable: str | None  # None for the whole pond
    since: datetime | None  # None if it never had a reading


class Unlimited(NamedTuple):
    variable: str | None  # one whose header leaves its limit unclear; None for the whole pond


class Missed(NamedTuple):
    bound: Bound
    value: float  # the free ammonia that there may have been, when nobody tested for it


Trouble = Measured | InNote | Expected | Slide | Silent | Stuck | Unlimited | Missed


def needed_bounds(pond: Pond, bounds: Sequence[Bound]) -> list[Bound]:
    """Without the assumed limit on total ammonia, where free ammonia is known."""
    return [
        bound
        for bound in bounds
        if not _is_stand_in(pond, bound)
        or lacks_free(pond, _of_last_day(pond, pond.readings(bound.variable))).any()
    ]


def measured(pond: Pond, bounds: Sequence[Bound], now: datetime) -> Iterator[Measured]:
    """Readings are judged as they were taken: no averaging or model can explain a crash away."""
    for bound in bounds:
        readings = pond.readings(bound.variable)
        if bound.variable == FREE_AMMONIA:  # a later total with little in it clears this too
            total = highest(pond, Parameter.AMMONIA).to_numpy()
            free = pond.frame.get(FREE_AMMONIA, pd.Series(np.nan, pond.times))
            readings = free.mask(total <= AMMONIA_IN_CLEAN_WATER, 0).dropna()
        judged = _of_last_day(pond, readings, now)
        if _is_stand_in(pond, bound):
            judged = judged[lacks_free(pond, judged).to_numpy()]
        if len(judged):
            worst = int(judged.argmax() if bound.is_most else judged.argmin())
            if bound.is_passed_by(value := float(judged.iloc[worst])):
                yield Measured(bound, judged.index[worst], value, float(readings.iloc[-1]))


def expected(
    pond: Pond, outlook: Outlook, bounds: Sequence[Bound], now: datetime, days: int, risk: float
) -> Iterator[Expected]:
    variables, medians = outlook.pond.variables, outlook.quantiles(np.array([0.5]))[0]
    for bound in bounds:
        if bound.variable not in variables or _is_settled_by_another(pond, bound):
            continue
        column = variables.index(bound.variable)
        rules = [(timedelta(days), risk)]
        if pond.parameter(bound.variable) is Parameter.OXYGEN and not bound.is_most:
            rules.append((DAY, OXYGEN_RISK))
        at_risk: list[int] = []
        for span, chance in rules:
            levels = outlook.quantiles(np.array([1 - chance if bound.is_most else chance]))
            steps = outlook.steps(now, span)
            at_risk += [step for step in steps if bound.is_passed_by(levels[0, step, column])]
        if bound.variable == FREE_AMMONIA:
            at_risk = [step for step in at_risk if _is_clear_of_zero(outlook, medians[step])]
        if at_risk:
            # The worst of the first day of risk: dawn, and not the evening before it.
            until = outlook.times[min(at_risk)] + DAY / 2
            first_day = [step for step in at_risk if outlook.times[step] <= until]
            step = max(first_day, key=lambda step: bound.severity(medians[step, column]))
            levels = outlook.unrounded(_CHANCES)[:, step, column]
            chance = float(np.mean([bound.is_passed_by(level) for level in levels]))
            yield Expected(bound, outlook.times[step], float(medians[step, column]), chance)


def sliding(pond: Pond, bounds: Sequence[Bound], end: date, risk: float) -> Iterator[Slide]:
    for bound in bounds:
        is_moot = bound.variable == FREE_AMMONIA and not _has_ammonia(pond)
        if not (is_moot or _is_settled_by_another(pond, bound)):
            slide = steady_slide(pond.readings(bound.variable), bound, end, risk)
            yield from filter(None, [slide])


def stuck(pond: Pond, bounds: Sequence[Bound]) -> list[Stuck]:
    """Past and present, of the limited variables and those that free ammonia needs."""
    watched = [bound.variable for bound in bounds if bound.variable != FREE_AMMONIA]
    if any(bound.variable == FREE_AMMONIA for bound in bounds):
        inputs = NEEDED if _has_ammonia(pond) else [Parameter.AMMONIA]
        watched += [variable for each in inputs for variable in pond.measuring(each)]
    return [spell for name in dict.fromkeys(watched) for spell in stuck_spells(pond, name)]


def silent(pond: Pond, bounds: Sequence[Bound], now: datetime) -> Iterator[Silent]:
    if pond.frame.empty:
        yield from [Silent(None, None)] * (not pond.bad_cells and not pond.problems)
        return
    if stale := pond.is_too_old(now):
        yield Silent(None, pond.times[-1])
    for bound in {bound.variable: bound for bound in bounds}.values():
        times = pd.DatetimeIndex(pond.readings(bound.variable).index)
        if times.empty:
            yield from [Silent(bound.variable, None)] * (not bound.assumed)
        elif not stale and not _is_settled_by_another(pond, bound):
            # One or two tests set no pace. What nobody asked us to watch is then taken as weekly.
            is_casual = bound.assumed and bound.is_most and len(times.normalize().unique()) < 3
            if pond.is_overdue(times[-1], _WEEK if is_casual else usual_gap(times), now):
                yield Silent(bound.variable, times[-1])


def missed_peak(pond: Pond, bounds: Sequence[Bound]) -> Iterator[Missed]:
    """Ammonia that is tested only at dawn looks its safest."""
    for bound in bounds:
        if bound.variable == FREE_AMMONIA and bound.is_most and FREE_AMMONIA in pond.variables:
            worst = free_at_worst(pond)
            yield from [Missed(bound, worst)] * (worst > _FAR_PAST * bound.level)


def unlimited(pond: Pond, limits: Limits) -> Iterator[Unlimited]:
    limited = {bound.variable: bound for bound in limits.bounds}
    unclear = []
    for variable in pond.variables:
        quantity, bound = pond.meanings[variable], limited.get(variable)
        if quantity == SATURATION and not bound and variable not in limits.waived:
            unclear += [variable] * (not pond.measuring(Parameter.OXYGEN))
        elif quantity and quantity.maybe_free and bound and bound.assumed:
            latest = quantity.convert(pond.readings(variable).iloc[-1])
            unclear += [variable] * bool(latest > AMMONIA_IN_CLEAN_WATER)
        elif not (quantity or bound or variable in limits.waived):
            unclear += [variable] * _may_hide_danger(pond, variable, limited)
    yield from map(Unlimited, unclear)
    if not (limited or unclear or pond.frame.empty):
        yield Unlimited(None)


def unread_cells(pond: Pond, bounds: Sequence[Bound]) -> list[BadCell]:
    """Each limited variable's newest cell, if it is bad; or else a stray word of the last day."""
    watched = {bound.variable for bound in bounds}
    if watched & set(pond.measuring(Parameter.FREE_AMMONIA)):
        watched |= set(measuring(pond.meanings, Parameter.AMMONIA))
    newest = {cell.variable: cell for cell in pond.bad_cells if cell.variable in watched}
    found = [
        cell
        for cell in newest.values()
        if (readings := pond.readings(cell.variable)).empty or cell.when >= readings.index[-1]
    ]
    if pond.frame.empty:
        return found or list(pond.bad_cells[-1:])
    recent = [cell for cell in pond.bad_cells if cell.when > pond.times[-1] - DAY]
    found += [cell for cell in recent if cell.variable in watched and not cell.is_fault]
    return list(dict.fromkeys([*found, *_hiding_free_ammonia(pond, watched)]))


def _may_hide_danger(pond: Pond, variable: str, limited: Collection[str]) -> bool:
    """Whether a column that we cannot make out may be the only word on something deadly."""
    watched = {pond.parameter(name) for name in limited}
    if Parameter.FREE_AMMONIA in watched:
        watched.add(Parameter.AMMONIA)
    if hints := deadly_hints(variable):
        return not hints <= watched
    if any(pond.parameter(name) is Parameter.OXYGEN for name in pond.variables):
        return False
    readings, least = pond.readings(variable), ASSUMED_LIMITS[Water.POND][Parameter.OXYGEN].low
    is_low = _of_last_day(pond, readings).min() < (least or 0)
    return bool(is_low) and could_be_oxygen(variable, float(readings.median()))


def _hiding_free_ammonia(pond: Pond, watched: set[str]) -> list[BadCell]:
    """A bad pH or temperature, where that leaves a recent total's free part unknown."""
    inputs = [name for each in NEEDED[1:] for name in measuring(pond.meanings, each)]
    cells = [cell for cell in pond.bad_cells if cell.variable in inputs]
    if not cells or watched.isdisjoint(pond.measuring(Parameter.AMMONIA)):
        return []
    totals = _of_last_day(pond, highest(pond, Parameter.AMMONIA).dropna())
    unknown = totals.index[lacks_free(pond, totals) & (totals > AMMONIA_IN_CLEAN_WATER)]
    return [cell for cell in cells if any(abs(cell.when - when) <= TOGETHER for when in unknown)]


def _has_ammonia(pond: Pond) -> bool:
    """Whether the latest total is more than a kit may show in clean water."""
    return bool(
        (highest(pond, Parameter.AMMONIA).dropna().iloc[-1:] > AMMONIA_IN_CLEAN_WATER).any()
    )


def _is_clear_of_zero(outlook: Outlook, medians: Array) -> bool:
    """Whether more total ammonia is forecast than a kit may show in clean water."""
    pond = outlook.pond
    totals = [
        quantity.convert(medians[pond.variables.index(variable)])
        for variable in pond.measuring(Parameter.AMMONIA)
        if (quantity := pond.meanings[variable])
    ]
    return max(totals, default=np.inf) > AMMONIA_IN_CLEAN_WATER


def _of_last_day(pond: Pond, readings: Readings, now: datetime | None = None) -> Readings:
    """The latest, and all of the pond's last 24 hours, or an evening's job would miss the dawn.

    A row that is dated after today does not move that day on.
    """
    if readings.empty:
        return readings
    times = pd.DatetimeIndex(readings.index)
    so_far = pond.times[pond.times.normalize() <= pd.Timestamp(now)] if now else pond.times
    end = so_far[-1] if len(so_far) else pond.times[0]
    return readings[(times > end - DAY) | (times == times[-1])]


def _is_stand_in(pond: Pond, bound: Bound) -> bool:
    """Total ammonia's assumed limit only stands in for free ammonia's."""
    return bound.assumed and bound.variable in pond.measuring(Parameter.AMMONIA)


def _is_settled_by_another(pond: Pond, bound: Bound) -> bool:
    """Of the two kinds of ammonia, the latest test says which is watched from here on."""
    is_free = bound.variable == FREE_AMMONIA and bound.assumed
    if not (is_free or _is_stand_in(pond, bound)):
        return False
    totals = highest(pond, Parameter.AMMONIA).dropna().iloc[-1:]
    return not totals.empty and bool(lacks_free(pond, totals).iloc[0]) == is_free
