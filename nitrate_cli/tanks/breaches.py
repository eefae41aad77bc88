"""Readings that are past a limit, and what has been done about them."""

from collections.abc import Mapping
from datetime import date, datetime
from math import prod
from typing import NamedTuple

from nitrate_cli.logbook.entries import Measurement, Note, Tank
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.settings import Limit
from nitrate_cli.model.actions import Change, Dose, TopUp
from nitrate_cli.tanks.limits import bound_of, readings_of, side_of
from nitrate_cli.tanks.safety import (
    AMMONIA_IN_CLEAN_WATER,
    LETHAL_BEYOND,
    POISONS,
    UNTESTED_AFTER,
    free_ammonia,
)
from nitrate_cli.tanks.standing import DAY, Standing, entries_since


class Breach(NamedTuple):
    parameter: Parameter
    when: datetime
    value: float
    bound: int
    limit: Limit
    above: bool
    carried: float  # the reading itself, taken through the changes and doses logged since
    note: str = ""  # where that alone gives the level

    @property
    def day(self) -> date:
        return self.when.date()

    @property
    def edge(self) -> float:
        return self.limit.high if self.above else self.limit.low or 0

    @property
    def is_poison(self) -> bool:
        return self.parameter in POISONS and self.above

    @property
    def kills_in_hours(self) -> bool:
        suffocates = self.parameter is Parameter.OXYGEN and not self.above
        lethal = LETHAL_BEYOND.get(self.parameter)
        return suffocates or bool(lethal and side_of(self.value, lethal, self.bound))


def nitrate_breach(standing: Standing) -> Breach | None:
    test, limit = standing.test, standing.limit
    if not (side := side_of(test.face_value, limit, bound := bound_of(test))):
        return None
    carried = carried_reading(standing)
    if side_of(carried, limit) != side and not bound and not standing.is_doubted:
        return None
    when = standing.tested.when
    return Breach(Parameter.NITRATE, when, test.face_value, bound, limit, side > 0, carried)


def carried_reading(standing: Standing) -> float:
    """The latest nitrate reading itself, taken through the changes and doses logged since."""
    carried, source = standing.test.face_value, standing.tank.settings.source
    tap = standing.refill() / source if source else 0
    for entry in entries_since(standing.tank, standing.tested):
        match None if entry.habitual else entry.action:
            case Change(share):
                carried += share * (entry.tap_share * tap - carried)
            case TopUp(share):
                carried += share * entry.tap_share * tap
            case Dose(ppm):
                carried += ppm
    return carried


def just_read_inside(standing: Standing) -> bool:
    """A sound test of the last week was clear of the limit, and would be with the doses since."""
    is_recent = standing.day - standing.tested.when.date() <= 7 * DAY
    is_clear = max(standing.test.high, carried_reading(standing)) <= standing.limit.high
    return is_recent and is_clear and not standing.is_doubted


def other_breaches(tank: Tank, limits: Mapping[Parameter, Limit], today: date) -> list[Breach]:
    """Only a retest clears these."""
    found = []
    unstated = {p: limit for p, limit in LETHAL_BEYOND.items() if p not in tank.settings.limits}
    for parameter, limit in {**limits, **unstated}.items():
        for level in (_latest(tank, parameter, limit), _noted(tank, parameter, limit, today)):
            if level is None or level.value is None:
                continue
            when, value, bound = level.when, level.value, level.bound
            if side := side_of(value, limit, bound):
                # A change on the reading's own day may have come before it.
                kept = share_kept(tank, when.date() + DAY, today) if parameter in POISONS else 1
                breach = Breach(parameter, when, value, bound, limit, side > 0, value * kept)
                found.append(breach._replace(note=level.text) if type(level) is Note else breach)
    return found


def share_kept(tank: Tank, first: date, last: date) -> float:
    """Of the water, through the changes of these days and those between."""
    return prod(
        1 - entry.action.share
        for entry in tank.entries
        if isinstance(entry.action, Change) and first <= entry.when.date() <= last
    )


def _latest(tank: Tank, parameter: Parameter, limit: Limit) -> Measurement | None:
    readings = readings_of(tank, parameter)[-1:]
    if parameter is Parameter.FREE_AMMONIA:
        readings += _worked_out(tank, limit)
    return max(readings, key=lambda reading: reading.when, default=None)


def _noted(tank: Tank, parameter: Parameter, limit: Limit, today: date) -> Note | None:
    """The latest recent note of a danger. Too little nitrate is none."""
    dangerous = -1 if parameter is Parameter.OXYGEN else 1
    notes = (
        note
        for note in reversed(tank.notes)
        if note.parameter is parameter and today - note.when.date() <= UNTESTED_AFTER
        if side_of(note.value, limit, note.bound) == dangerous
    )
    return next(notes, None)


def _worked_out(tank: Tank, limit: Limit) -> list[Measurement]:
    """Free ammonia, from the latest total and the pH and temperature of its day.

    Those of an earlier day serve only if they raised an alert, which a lone total must not clear.
    """
    totals = readings_of(tank, Parameter.AMMONIA)
    phs, warmths = (
        {each.when.date(): each.value or 0 for each in readings_of(tank, parameter)}
        for parameter in (Parameter.PH, Parameter.TEMPERATURE)
    )

    def free(total: Measurement, day: date) -> float:
        proven = (value := total.value or 0) > AMMONIA_IN_CLEAN_WATER and total.bound >= 0
        return free_ammonia(value, phs[day], warmths[day]) if proven else 0

    for total in reversed(totals):
        if (day := total.when.date()) in phs and day in warmths:
            if total is not totals[-1] and free(total, day) <= limit.high:
                break
            value = free(totals[-1], day)
            return [totals[-1]._replace(parameter=Parameter.FREE_AMMONIA, value=value)]
    return []
