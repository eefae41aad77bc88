"""When to dose nitrate next, and how much."""

from datetime import date
from math import ceil, floor, log10
from typing import NamedTuple

from nitrate_cli.inference.mixture import Mixture
from nitrate_cli.model.actions import Change, Dose
from nitrate_cli.model.belief import NITRATE
from nitrate_cli.tanks.breaches import Breach
from nitrate_cli.tanks.changes import Changes
from nitrate_cli.tanks.forecast import LOOK_AHEAD_DAYS
from nitrate_cli.tanks.standing import DAY, Standing

_ROUNDS = 20


class PlannedDose(NamedTuple):
    day: date
    ppm: float  # zero where the usual dose should be left out
    usual: float = 0  # the dose by hand that it replaces


def next_dose(
    standing: Standing, changes: Changes, breach: Breach | None, risk: float, lasts: int
) -> PlannedDose | None:
    low, by_hand, usual = standing.limit.low, standing.by_hand, standing.usual_dose
    regular = None
    if by_hand:
        day = by_hand.since
        while not by_hand.falls_on(day):
            day += DAY
        regular = PlannedDose(day, 0 if changes.descending else usual, usual)
    if not low or changes.descending:
        return regular

    # A low reading calls for a dose whatever the estimate, unless the model doubts it.
    short = low - breach.carried if breach and not standing.is_doubted else 0
    due = _due(standing, changes, risk, at_once=short > 0)
    if due is None or (regular and (due[0] - regular.day).days > lasts):
        return regular
    day, mixture = due
    if regular and regular.day <= day:  # the usual dose is raised, rather than another made
        day, mixture = list(standing.ahead((regular.day - standing.day).days))[-1]
    replaces = usual if regular and regular.day == day else 0
    if ppm := _size(standing, day, mixture, risk, lasts, short):
        return PlannedDose(day, replaces + ppm, replaces)
    return regular


def _due(
    standing: Standing, changes: Changes, risk: float, at_once: bool
) -> tuple[date, Mixture] | None:
    """The last day on which nitrate is still safely above the lower limit."""
    schedule = {change.day: Change(change.share) for change in changes.planned}
    previous = None
    for day, mixture in standing.ahead(LOOK_AHEAD_DAYS, schedule):
        if at_once or standing.chance_below(mixture) > max(risk, standing.chance_above(mixture)):
            return previous if previous and day not in schedule else (day, mixture)
        previous = day, mixture
    return None


def _size(
    standing: Standing, day: date, mixture: Mixture, risk: float, lasts: int, least: float
) -> float:
    """Enough to last, but never so much as to put the upper limit at risk."""
    high, low = standing.limit.high, standing.limit.low or 0
    step = min(10.0 ** floor(log10(low)), 1) / 2
    marginal = mixture.marginal(NITRATE)
    most = max(
        high - float(marginal.quantile(1 - risk)), (low + high) / 2 - standing.level(mixture)
    )
    ppm = max(least, 0)
    for _ in range(_ROUNDS):  # plants that had run out take up some of each dose
        dosed = standing.after(mixture, action=Dose(ppm))
        ends = standing.extremes(day, dosed, lasts)
        missing = low - min(float(end.marginal(NITRATE).quantile(risk)) for end in ends)
        if missing < step / 100 or ppm >= most:
            break
        ppm += missing
    return round(step * max(min(ceil(ppm / step - 1e-9), floor(most / step)), 0), 9)
