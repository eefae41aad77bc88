"""First aid and retests, for everything but nitrate."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta

from nitrate_cli.logbook.entries import Tank
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.settings import Limit
from nitrate_cli.rounding import day_name
from nitrate_cli.tanks.breaches import Breach
from nitrate_cli.tanks.changes import PlannedChange
from nitrate_cli.tanks.limits import readings_of, side_of, tap_tests
from nitrate_cli.tanks.pace import Pace
from nitrate_cli.tanks.safety import POISONS
from nitrate_cli.tanks.status import Step
from nitrate_cli.tanks.steps import change_sentence, why_slowly
from nitrate_cli.words import listed

_DAYS_TO_A_RETEST = {  # and a week for the rest
    Parameter.NITRATE: 0,  # that stands only in a note
    **dict.fromkeys((*POISONS, Parameter.PH, Parameter.TEMPERATURE, Parameter.SALINITY), 1),
}
_NEW_FOR, _UNSETTLED_FOR, _WATCH_EVERY = timedelta(weeks=6), timedelta(weeks=1), timedelta(days=2)
_TRACE_OF_NITRATE = 5  # ppm


def first_aid(
    breaches: Sequence[Breach], change: PlannedChange | None, pace: Pace
) -> Iterator[Step]:
    today = pace.today
    if any(each.parameter is Parameter.OXYGEN and not each.above for each in breaches):
        text = f"Add an air stone or stir the surface on {day_name(today)}, and do not feed."
        yield Step(today, "aerate", text)
    if any(each.parameter is Parameter.TEMPERATURE and each.kills_in_hours for each in breaches):
        text = f"Turn off the heater and lights on {day_name(today)}, and blow air over the water."
        yield Step(today, "cool it", text)
    if change:
        text = f"{change_sentence(change, pace)}. {why_slowly(change, pace)}"
        yield Step(change.day, f"change {change.share:.0%}", text.strip())


def retests(
    breaches: Sequence[Breach], tank: Tank, limits: Mapping[Parameter, Limit], today: date
) -> list[Step]:
    due = {b.parameter: b.day + timedelta(_DAYS_TO_A_RETEST.get(b.parameter, 7)) for b in breaches}
    due |= {each.parameter: each.day for each in breaches if each.kills_in_hours}
    # The filter turns ammonia into nitrite, so one is never watched without the other.
    pair = [each for each in (Parameter.AMMONIA, Parameter.NITRITE) if each in limits]
    names, advice = list(due), ""
    if any(each.is_poison for each in breaches):
        names += pair
        advice = " Feed little, and test daily, before any change, until the tests are clear."
    elif watched := _unsettled(tank, {each: limits[each] for each in pair}, today):
        due |= dict.fromkeys(pair, watched)
        names, advice = list(due), " The filter may not have settled yet."
    if not due:
        return []
    if Parameter.FREE_AMMONIA in names:  # it is worked out from these
        names.remove(Parameter.FREE_AMMONIA)
        names += [Parameter.AMMONIA, Parameter.PH, Parameter.TEMPERATURE]
    day, labels = max(min(due.values()), today), (each.label for each in dict.fromkeys(names))
    return [Step(day, "retest", f"Retest {listed(labels)} on {day_name(day)}.{advice}")]


def _unsettled(tank: Tank, limits: Mapping[Parameter, Limit], today: date) -> date | None:
    """When to look again at poisons that were lately over their limits, or may soon be."""
    if not (readings := [each for parameter in limits for each in readings_of(tank, parameter)]):
        return None
    days = [each.when.date() for each in readings]
    was_high = any(
        side_of(each.value or 0, limits[each.parameter], each.bound) > 0
        for each in readings
        if today - each.when.date() < _UNSETTLED_FOR
    )
    # A new tank must read clear for a week: after any trace, and at first unless it makes nitrate.
    doubts = [each.when.date() for each in readings if each.value and each.bound >= 0]
    doubts += [] if _has_made_nitrate(tank) else [min(days)]
    is_new = today - min([*days, *(e.when.date() for e in tank.entries[:1])]) < _NEW_FOR
    if was_high or (is_new and doubts and max(days) - max(doubts) < _UNSETTLED_FOR):
        return max(days) + _WATCH_EVERY
    return None


def _has_made_nitrate(tank: Tank) -> bool:
    """More than came in from the tap, which may read a swatch low."""
    came_in = max([_TRACE_OF_NITRATE, *(2 * test.face_value for _, test in tap_tests(tank))])
    return any(test.face_value > came_in for _, test in tank.tests)
