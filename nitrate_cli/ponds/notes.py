"""A danger that is written only in a note, as in "DO 1.5 at 4 am, fish gasping"."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from nitrate_cli.logbook.notes import Noted
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.ponds.limits import Bound, Limits, sides_of
from nitrate_cli.ponds.pond import DAY, Pond
from nitrate_cli.tanks.safety import ASSUMED_LIMITS, UNTESTED_AFTER, Water


class InNote(NamedTuple):
    bound: Bound  # in the parameter's own unit
    when: datetime
    noted: Noted


def dangers_in_notes(pond: Pond, limits: Limits, now: datetime) -> Iterator[InNote]:
    """For each parameter, the latest note that is past a limit and still stands."""
    found = {
        noted.parameter: InNote(bound, when, noted)
        for when, noted in sorted(pond.noted, key=lambda each: each[0])
        if now - when < UNTESTED_AFTER
        for bound in _bounds(pond, limits, noted.parameter)
        if bound.is_passed_by(noted.value * (1 + 1e-8 * noted.bound))
        and _stands(pond, InNote(bound, when, noted))
    }
    yield from found.values()


def _stands(pond: Pond, note: InNote) -> bool:
    """For 24 hours, and until a later reading or note; unless its day has a reading as bad."""
    bound, when, noted = note
    for variable in pond.measuring(noted.parameter):
        readings, quantity = pond.readings(variable), pond.meanings[variable]
        assert quantity
        level = quantity.as_written(noted.value)
        that_day = readings[f"{when:%F}" : f"{when:%F}"]
        if (that_day >= level if bound.is_most else that_day <= level).any():
            return False
        if readings.index[-1] > when and pond.times[-1] - when >= DAY:
            return False
    return all(at - when < DAY for at, other in pond.noted if other.parameter is noted.parameter)


def _bounds(pond: Pond, limits: Limits, parameter: Parameter) -> list[Bound]:
    """Those of its columns, or else the assumed one: a note may be the only word on nitrite."""
    names = [str(parameter), *pond.measuring(parameter)]
    own = [
        bound._replace(level=quantity.convert(bound.level))
        if (quantity := pond.meanings.get(bound.variable))
        else bound
        for bound in limits.bounds
        if bound.variable in names
    ]
    assumed = ASSUMED_LIMITS[Water.POND].get(parameter)
    if own or not assumed or not limits.waived.keys().isdisjoint(names):
        return own
    return [bound._replace(assumed=True) for bound in sides_of(str(parameter), assumed, None)]
