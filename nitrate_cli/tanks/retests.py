"""First aid and retests, for everything but nitrate."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta

from nitrate_cli.logbook.entries import Tank
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.settings import Limit
from nitrate_cli.rounding import day_name
from nitrate_cli.tanks.breaches import Breach
from nitrate_cli.tanks.changes import PlannedChange
from nitrate_cli.tanks.limits import readings_of, side_of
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
    if poisoned := any(each.is_poison for each in breaches):
        advice = " Feed little, and test daily until that reads inside the limit."
    else:
        due |= (watched := dict(_unsettled(tank, limits, today)))
        advice = " The filter may not have settled yet." if watched else ""
    if not due:
        return []
    day, names = max(min(due.values()), today), [parameter.label for parameter in due]
    if poisoned and Parameter.FREE_AMMONIA in due:  # it is worked out from these
        names.remove(Parameter.FREE_AMMONIA.label)
        names += ["ammonia", "pH", "temperature"]
    text = f"Retest {listed(dict.fromkeys(names))} on {day_name(day)}.{advice}"
    return [Step(day, "retest", text)]


def _unsettled(
    tank: Tank, limits: Mapping[Parameter, Limit], today: date
) -> Iterator[tuple[Parameter, date]]:
    """A poison that was over its limit this week, or that still shows in a new tank."""
    for parameter in (Parameter.AMMONIA, Parameter.NITRITE):
        if parameter not in limits or not (readings := readings_of(tank, parameter)):
            continue
        latest, began = readings[-1], min([readings[0].when, *(e.when for e in tank.entries[:1])])
        shows = latest.value and latest.bound >= 0 and today - began.date() < _NEW_FOR
        if shows or any(
            side_of(each.value or 0, limits[parameter], each.bound) > 0
            for each in readings
            if today - each.when.date() < _UNSETTLED_FOR
        ):
            yield parameter, latest.when.date() + _WATCH_EVERY
