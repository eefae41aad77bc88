"""Readings that are past a limit, and what has been done about them."""

from collections.abc import Mapping
from datetime import date, datetime
from math import prod
from typing import NamedTuple

from nitrate_cli.logbook.entries import Measurement, Tank
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.settings import Limit
from nitrate_cli.model.actions import Change, Dose, TopUp
from nitrate_cli.tanks.limits import bound_of, readings_of, side_of
from nitrate_cli.tanks.safety import AMMONIA_IN_CLEAN_WATER, POISONS, free_ammonia
from nitrate_cli.tanks.standing import Standing, entries_since


class Breach(NamedTuple):
    parameter: Parameter
    when: datetime
    value: float
    bound: int
    limit: Limit
    above: bool
    carried: float  # the reading itself, taken through the changes and doses logged since

    @property
    def day(self) -> date:
        return self.when.date()

    @property
    def edge(self) -> float:
        return self.limit.high if self.above else self.limit.low or 0

    @property
    def is_poison(self) -> bool:
        return self.parameter in POISONS and self.above


def nitrate_breach(standing: Standing) -> Breach | None:
    test, limit = standing.test, standing.limit
    if not (side := side_of(test.face_value, limit, bound := bound_of(test))):
        return None
    carried, source = test.face_value, standing.tank.settings.source
    tap = standing.refill() / source if source else 0
    for entry in entries_since(standing.tank, standing.tested):
        match None if entry.habitual else entry.action:
            case Change(share):
                carried += share * (entry.tap_share * tap - carried)
            case TopUp(share):
                carried += share * entry.tap_share * tap
            case Dose(ppm):
                carried += ppm
    if side_of(carried, limit) != side and not bound and not standing.is_doubted:
        return None
    when = standing.tested.when
    return Breach(Parameter.NITRATE, when, test.face_value, bound, limit, side > 0, carried)


def other_breaches(tank: Tank, limits: Mapping[Parameter, Limit]) -> list[Breach]:
    """Only a retest clears these."""
    found = []
    for parameter, limit in limits.items():
        reading = _latest(tank, parameter)
        if reading is None or reading.value is None:
            continue
        if side := side_of(reading.value, limit, reading.bound):
            kept = share_kept(tank, reading.when.date(), date.max) if parameter in POISONS else 1
            value = reading.value
            found.append(
                Breach(parameter, reading.when, value, reading.bound, limit, side > 0, value * kept)
            )
    return found


def share_kept(tank: Tank, first: date, last: date) -> float:
    """Of the water, through the changes of these days and those between."""
    return prod(
        1 - entry.action.share
        for entry in tank.entries
        if isinstance(entry.action, Change) and first <= entry.when.date() <= last
    )


def _latest(tank: Tank, parameter: Parameter) -> Measurement | None:
    readings = readings_of(tank, parameter)[-1:]
    if parameter is Parameter.FREE_AMMONIA:
        readings += _worked_out(tank)
    return max(readings, key=lambda reading: reading.when, default=None)


def _worked_out(tank: Tank) -> list[Measurement]:
    """Free ammonia, if the latest total was taken on one day with a pH and a temperature."""
    for total in readings_of(tank, Parameter.AMMONIA)[-1:]:
        that_day = {
            each.parameter: each.value
            for each in sorted(tank.measurements, key=lambda each: -abs(each.when - total.when))
            if each.when.date() == total.when.date() and each.value is not None
        }
        ph, celsius = that_day.get(Parameter.PH), that_day.get(Parameter.TEMPERATURE)
        if total.value is not None and ph is not None and celsius is not None:
            proven = total.value > AMMONIA_IN_CLEAN_WATER
            free = free_ammonia(total.value, ph, celsius) if proven else 0
            return [total._replace(parameter=Parameter.FREE_AMMONIA, value=free)]
    return []
