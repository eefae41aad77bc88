"""The day on which a nitrate test is worth making."""

from datetime import date, timedelta
from enum import StrEnum
from math import ceil, inf
from typing import NamedTuple

from nitrate_cli.model.actions import StockChange, Test
from nitrate_cli.model.belief import NITRATE
from nitrate_cli.model.kit import Reading
from nitrate_cli.tanks.breaches import Breach
from nitrate_cli.tanks.changes import Changes
from nitrate_cli.tanks.doses import PlannedDose, untried_since
from nitrate_cli.tanks.forecast import kit_in_use
from nitrate_cli.tanks.limits import side_of
from nitrate_cli.tanks.pace import Pace
from nitrate_cli.tanks.standing import Standing, entries_since

_WEEK = timedelta(weeks=1)
_ON_THE_WAY = timedelta(days=3)
# Since the last test: before a change if the level is vague, before any change or while it is
# dosed, and in any case.
_IF_VAGUE, _BEFORE_ANY_CHANGE, _AT_THE_LATEST = (timedelta(days) for days in (14, 24, 42))
_TOO_VAGUE = 0.17  # the level's sd, as a share of the limit
_DILUTIONS = (2, 4, 10, 20, 50)


class Why(StrEnum):
    DOUBTED = "the last one was far from what was expected"
    OFF_CHART = "the last one was off the chart"
    PROGRESS = "to check that it is inside the limit"
    RATE = "to learn how fast it builds up"
    STOCK = "the stock has changed"
    BEFORE_CHANGE = "just before a change, it tells the most"
    BEFORE_DOSE = "the dose may not be needed yet"
    DOSING = "to check that the dose still suits"
    NEW_DOSING = "the regular dose has changed"
    TAP = "it may be rising faster than the tap test suggests"
    ROUTINE = "the estimate needs checking by then"
    OVERDUE = "nothing can be advised without it"


class PlannedTest(NamedTuple):
    day: date
    why: Why
    dilution: int = 1


def next_test(
    standing: Standing,
    pace: Pace,
    changes: Changes,
    dose: PlannedDose | None,
    regular: float | None,
    breach: Breach | None,
    if_tap_misread: Changes,
) -> PlannedTest:
    """Each day counts from something logged, so that none slips away as the days pass."""
    last, since = standing.tested.when.date(), entries_since(standing.tank, standing.tested)
    days = [(last + _AT_THE_LATEST, Why.ROUTINE)]
    if standing.is_doubted:
        days.append((last, Why.DOUBTED))
    if breach and breach.bound > 0 and _dilution(standing) > standing.test.reading.dilution:
        days.append((last, Why.OFF_CHART))
    if changes.endless:
        days.append((last + _IF_VAGUE, Why.ROUTINE))
    elif changes.descending or side_of(standing.test.face_value, standing.limit):
        daily = changes.are_daily or (breach and breach.above and not pace.is_weekly)
        days.append((last + (_ON_THE_WAY if daily else _WEEK), Why.PROGRESS))
    if standing.usual_dose:
        days.append((last + (_BEFORE_ANY_CHANGE if regular is None else _WEEK), Why.DOSING))
    if set_on := untried_since(standing):
        days.append((set_on + _WEEK, Why.NEW_DOSING))
    if not standing.knows_rate:
        days.append((last + _WEEK, Why.RATE))
    days += [(e.when.date() + _WEEK, Why.STOCK) for e in since if e.action == StockChange()]
    for change in changes.planned[:1]:
        sd = float(change.before.marginal(NITRATE).moments()[1]) if change.before else 0
        first = last + (_IF_VAGUE if sd > _TOO_VAGUE * standing.limit.high else _BEFORE_ANY_CHANGE)
        if pace.last_change and change.day - pace.last_change <= _ON_THE_WAY:
            first = last + _WEEK  # so much work should not rest on the estimate for long
        # Just before a change the level is nearest the limit, where a test tells most. Changes
        # after the next are taken to be weekly.
        weeks = max(ceil((first - change.day) / _WEEK), 0)
        days.append((change.day + weeks * _WEEK, Why.BEFORE_CHANGE))
    for change in if_tap_misread.planned[:1]:
        if not changes.planned or change.day < changes.planned[0].day:
            days.append((max(change.day, last + _IF_VAGUE), Why.TAP))
    if dose and dose.ppm > dose.usual and dose.day >= last + _WEEK:
        days.append((dose.day, Why.BEFORE_DOSE))
    day, why = min(days, key=lambda pair: pair[0])
    return PlannedTest(max(day, standing.day), why, _dilution(standing))


def _dilution(standing: Standing) -> int:
    """How far to dilute a sample so that the kit can show its level."""
    kit = kit_in_use(standing)
    top = Test.of(Reading(0, 0), kit).scale * (kit.boundaries()[-2] if kit.labels else kit.top)
    nitrate = standing.mixture.marginal(NITRATE)
    if top == inf or nitrate.chance_above(top) < 0.5:
        return 1
    high = float(nitrate.quantile(0.9))
    return next((times for times in _DILUTIONS if high / times < top), _DILUTIONS[-1])
