"""When to dose nitrate next, and how much."""

from datetime import date
from math import ceil, floor, inf, log10
from typing import NamedTuple

from nitrate_cli.inference.mixture import Mixture
from nitrate_cli.model.actions import Dose
from nitrate_cli.model.belief import NITRATE
from nitrate_cli.tanks.amounts import measurable
from nitrate_cli.tanks.breaches import Breach, carried_reading
from nitrate_cli.tanks.changes import CLEAR_NEED, Changes
from nitrate_cli.tanks.forecast import LOOK_AHEAD_DAYS
from nitrate_cli.tanks.standing import DAY, Standing

_LOW_RISK = 0.25  # a low level starves plants and kills nothing, so more doubt is accepted
_RAISES, _CUTS = (1.25, 1.5, 2), (0.75, 0.5, 0.25)  # of the usual dose
_HABIT_CUTS, _CUT_HOLDS_DAYS = (0, 0.5, 0.75), 24
_REST_DAYS = 3  # after a dose, unless a reading is still low
_ROUNDS = 20


class PlannedDose(NamedTuple):
    day: date
    ppm: float  # zero where the usual dose should be left out
    usual: float = 0  # the dose by hand that it replaces


def raised_dose(standing: Standing, risk: float, lasts: int) -> float:
    """The usual dose, or the least larger one that keeps nitrate above its lower limit.

    It is never raised so far that the upper limit is the one in danger.
    """
    usual, first = standing.usual_dose, _next_dosing_day(standing)
    if not (usual and first and standing.limit.low):
        return usual
    found = usual
    raises = (min(measurable(usual * times), _middle(standing)) for times in _RAISES)
    for ppm in (usual, *(ppm for ppm in raises if ppm > usual)):
        dosed = standing.dosed_with(ppm)
        days = [m for day, m in dosed.ahead((first - dosed.day).days + lasts - 1) if day > first]
        if max(map(dosed.chance_above, days), default=0) > CLEAR_NEED:
            break
        found = ppm
        if max(map(dosed.chance_below, days), default=0) <= max(risk, _LOW_RISK):
            break
    return found


def regular_dose(standing: Standing, raised: float, changes: Changes) -> float | None:
    """What a declared dose should become. It goes on unlogged, so it is the habit that changes."""
    usual = standing.usual_dose
    if not usual or standing.by_hand:
        return None
    is_high = standing.read_high or standing.chance_above(standing.mixture) > 1 - CLEAR_NEED
    if changes.descending and is_high:
        return 0
    if untried_since(standing):
        return None
    if raised > usual:
        return raised
    # Water is not changed just to flush a dose away.
    has_spare = standing.limit.low and standing.test.face_value > _middle(standing)
    if not (changes.fall_short and has_spare and standing.knows_rate) or standing.is_doubted:
        return None
    cuts = (measurable(usual * share) for share in _HABIT_CUTS)
    return next((ppm for ppm in cuts if _is_plenty(standing.dosed_with(ppm))), None)


def untried_since(standing: Standing) -> date | None:
    """The day on which a declared dose was set or stopped, if no later day has a test."""
    habit = None if standing.by_hand else standing.dosing
    day = habit.since if habit else standing.tank.dosing_stopped
    return day if day and day >= standing.tested.when.date() else None


def _is_plenty(dosed: Standing) -> bool:
    """The band's lower half is left for water changes, so that no raise follows a cut."""
    *_, (_, later) = dosed.ahead(_CUT_HOLDS_DAYS)
    return dosed.level(later) >= _middle(dosed)


def next_dose(
    standing: Standing,
    raised: float,
    changes: Changes,
    breach: Breach | None,
    risk: float,
    lasts: int,
) -> PlannedDose | None:
    # A low reading calls for a dose whatever the estimate, unless the model doubts it.
    low = standing.limit.low or 0
    short = max(low - breach.carried, 0) if breach and not standing.is_doubted else 0
    day = _next_dosing_day(standing) if standing.by_hand else None
    if day and not (short and (day - standing.day).days > _REST_DAYS):  # too long to stay low
        wanted = max(raised, measurable(short))
        ppm = 0 if changes.descending else _that_fits(standing, day, wanted, changes)
        return PlannedDose(day, ppm, standing.usual_dose)
    if not low or changes.descending:
        return None
    if standing.usual_dose and not short:  # a declared habit is raised instead
        return None
    due = _due(standing, changes, max(risk, _LOW_RISK), at_once=bool(short))
    ppm = _size(standing, *due, risk, 0 if standing.usual_dose else lasts, short) if due else 0
    return PlannedDose(due[0], ppm) if due and ppm else None


def _next_dosing_day(standing: Standing) -> date | None:
    days = (standing.day + ahead * DAY for ahead in range(LOOK_AHEAD_DAYS))
    return next(filter(standing.dosing.falls_on, days), None) if standing.dosing else None


def _that_fits(standing: Standing, day: date, wanted: float, changes: Changes) -> float:
    """A dose is cut, or left out, rather than put the tank at risk of its upper limit."""
    undosed = standing.dosed_with(0)
    *_, (_, before) = undosed.ahead((day - standing.day).days, changes.schedule)
    usual, high = standing.usual_dose, standing.limit.high
    # Nor may it undo the changes that cleared a high reading.
    room = high - carried_reading(standing) if standing.read_high else inf
    for ppm in (wanted, usual, *(measurable(usual * share) for share in _CUTS)):
        after = standing.after(before, action=Dose(ppm))
        chance = max(map(standing.chance_above, undosed.extremes(day, after, 1)))
        if ppm <= room and chance <= CLEAR_NEED:
            return ppm
    return 0


def _middle(standing: Standing) -> float:
    """Of the band. No new dose is larger, which would trust a low reading too far."""
    return ((standing.limit.low or 0) + standing.limit.high) / 2


def _due(
    standing: Standing, changes: Changes, risk: float, at_once: bool
) -> tuple[date, Mixture] | None:
    """The last day on which nitrate is still safely above the lower limit."""
    dosed = (e for e in reversed(standing.tank.entries) if isinstance(e.action, Dose))
    last = next((entry.when.date() for entry in dosed if not entry.habitual), date.min)
    previous, overdue = None, at_once
    for day, mixture in standing.ahead(LOOK_AHEAD_DAYS, changes.schedule):
        overdue |= standing.chance_below(mixture) > max(risk, standing.chance_above(mixture))
        if (day - last).days < (1 if at_once else _REST_DAYS):
            continue
        if overdue:
            return previous if previous and day not in changes.schedule else (day, mixture)
        previous = day, mixture
    return None


def _size(
    standing: Standing, day: date, mixture: Mixture, risk: float, lasts: int, least: float
) -> float:
    """Enough to last, but never so much as to put the upper limit at risk."""
    high, low = standing.limit.high, standing.limit.low or 0
    step = min(10.0 ** floor(log10(low)), 1) / 2
    headroom = high - float(mixture.marginal(NITRATE).quantile(1 - risk))
    most = min(max(headroom, _middle(standing) - standing.level(mixture)), _middle(standing))
    ppm = least
    for _ in range(_ROUNDS):  # plants that had run out take up some of each dose
        dosed = standing.after(mixture, action=Dose(ppm))
        ends = standing.extremes(day, dosed, lasts)
        lowest = min(float(end.marginal(NITRATE).quantile(max(risk, _LOW_RISK))) for end in ends)
        if low - lowest < step / 100 or ppm >= most:
            break
        ppm += low - lowest
    return round(step * max(min(ceil(ppm / step - 1e-9), floor(most / step)), 0), 9)
