"""Which limits hold for a tank, and whether a reading is past one."""

from datetime import date
from functools import lru_cache
from math import inf

from nitrate_cli.logbook.entries import Entry, Measurement, Tank
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.settings import Limit
from nitrate_cli.model.actions import StockChange, Test
from nitrate_cli.tanks.safety import ASSUMED_LIMITS, CYCLING_LASTS, MARINE_SALINITY, POISONS, Water


def water_of(tank: Tank) -> Water:
    salinities = [each.value for each in readings_of(tank, Parameter.SALINITY)]
    kit = tank.settings.kit or (tests[-1][1].kit if (tests := tank.tests) else None)
    salty = bool(salinities) and (salinities[-1] or 0) >= MARINE_SALINITY
    return Water.MARINE if salty or (kit and kit.marine) else Water.FRESH


def readings_of(tank: Tank, parameter: Parameter) -> list[Measurement]:
    """Those that could be read, oldest first."""
    return [
        each for each in tank.measurements if each.parameter is parameter and each.value is not None
    ]


def tap_tests(tank: Tank) -> list[tuple[Entry, Test]]:
    return [(e, e.action) for e in tank.entries if isinstance(e.action, Test) and e.action.of_tap]


def is_tap_tested(tank: Tank) -> bool:
    return bool(tap_tests(tank))


def is_source_assumed(tank: Tank) -> bool:
    """Sea water is nearly always mixed from RO water."""
    return not (tank.settings.source_stated or water_of(tank) is Water.FRESH or is_tap_tested(tank))


def with_assumed_source(tank: Tank) -> Tank:
    if not is_source_assumed(tank):
        return tank
    entries = [entry._replace(tap_share=0) for entry in tank.entries]
    return tank._replace(entries=entries, settings=tank.settings._replace(source=0))


def limits_of(tank: Tank, today: date) -> dict[Parameter, Limit]:
    """The keeper's own limits, and an assumed one wherever none is stated."""
    limits, stated = dict(ASSUMED_LIMITS[water_of(tank)]), tank.settings.limits
    for parameter in Parameter:
        if parameter in stated and (limit := stated[parameter].limit):
            limits[parameter] = limit
        elif parameter in stated and parameter not in POISONS:
            limits.pop(parameter, None)
    for parameter in waived(tank, today):
        limits.pop(parameter, None)
        if parameter is Parameter.AMMONIA and Parameter.FREE_AMMONIA not in stated:
            del limits[Parameter.FREE_AMMONIA]
    if tank.settings.limit:
        limits[Parameter.NITRATE] = tank.settings.limit
    return limits


def waived(tank: Tank, today: date) -> dict[Parameter, date]:
    """The poisons that go unwatched while an empty tank cycles, and the day that each lapses."""
    found = {}
    for parameter in POISONS:
        stated = tank.settings.limits.get(parameter)
        if stated is None or stated.limit or today >= stated.since + CYCLING_LASTS:
            continue
        if not any(
            isinstance(entry.action, StockChange) and entry.when.date() >= stated.since
            for entry in tank.entries
        ):
            found[parameter] = stated.since + CYCLING_LASTS
    return found


def bound_of(test: Test) -> int:
    """+1 for a reading that says only "over this", and −1 for "under this"."""
    beyond_a_meter = not test.kit.labels and test.high == inf
    return (test.reading.high == inf or beyond_a_meter) - (test.reading.low == -inf)


@lru_cache(maxsize=1024)  # a long log asks this of every test, and a chart has few levels
def side_of(value: float, limit: Limit, bound: int = 0) -> int:
    """+1 above the limit, −1 below it, or else 0. ">40" is over 40, but "<80" proves nothing."""
    value = float(f"{value:.9g}")  # a converted reading that equals its limit is within it
    if bound >= 0 and (value > limit.high or (bound and value == limit.high)):
        return 1
    if bound <= 0 and limit.low and (value < limit.low or (bound and value == limit.low)):
        return -1
    return 0
