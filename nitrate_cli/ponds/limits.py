"""The limits in force for a pond: given as options, stated in its settings, or assumed."""

from collections.abc import Iterable, Iterator
from datetime import date
from math import inf
from typing import NamedTuple

from nitrate_cli.logbook.limits import Limit, StatedLimit
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.quantities import Quantity
from nitrate_cli.ponds.ammonia import highest
from nitrate_cli.ponds.meanings import SATURATION, deadly_hints, headers_like, measuring
from nitrate_cli.ponds.pond import Pond
from nitrate_cli.tables.headers import bare_name
from nitrate_cli.tanks.safety import ASSUMED_LIMITS, CYCLING_LASTS, POISONS, Water


class Bound(NamedTuple):
    """One side of a limit, in the unit of the variable's column."""

    variable: str
    level: float
    is_most: bool
    assumed: bool = False

    def is_passed_by(self, value: float) -> bool:
        excess = value - self.level if self.is_most else self.level - value
        return excess > 1e-10 * abs(self.level)

    def severity(self, value: float) -> float:
        """How many times past the limit a value is."""
        over, under = (value, self.level) if self.is_most else (self.level, value)
        return over / max(under, 1e-3)


class Limits(NamedTuple):
    bounds: list[Bound]
    waived: dict[str, date | None]  # variables whose limit is "none", and when that lapses


def limits_in_force(pond: Pond, given: Iterable[Bound], today: date) -> Limits:
    """Side by side, a stated limit replaces the assumed one, and an option replaces either."""
    written = dict.fromkeys([*pond.variables, *(cell.variable for cell in pond.bad_cells)])
    assumed = {variable: list(_assumed(pond, variable)) for variable in written}
    sides = dict(assumed)
    waived: dict[str, date | None] = {}
    settings, stocked = pond.settings.settings, pond.settings.last_stock_change
    stated = dict(settings.limits)
    if settings.limit:
        stated[Parameter.NITRATE] = StatedLimit(settings.limit, today)
    for name, (limit, since) in sorted(stated.items(), key=lambda item: item[1].since):
        variables = _limited_by(name, pond)
        if limit:
            for variable in variables or [str(name)]:
                quantity = pond.meanings.get(variable) if isinstance(name, Parameter) else None
                own = list(sides_of(variable, limit, quantity))
                # "oxygen max 15" must not do away with the least oxygen.
                sides[variable] = [*assumed.get(variable, ()), *own]
            continue
        lapses = since + CYCLING_LASTS if name in POISONS else None
        if lapses and (today >= lapses or (stocked and stocked >= since)):
            continue
        if name == Parameter.AMMONIA and Parameter.FREE_AMMONIA not in stated:
            variables += pond.measuring(Parameter.FREE_AMMONIA)
        sides |= {variable: [] for variable in variables}
        waived |= dict.fromkeys(variables or [str(name)], lapses)
    bounds = {(b.variable, b.is_most): b for own in (*sides.values(), given) for b in own}
    for variable, _ in bounds:
        waived.pop(variable, None)
    return Limits(list(bounds.values()), waived)


def _limited_by(name: str, pond: Pond) -> list[str]:
    if not isinstance(name, Parameter):
        return headers_like(name, list(pond.meanings))
    # Beside "Ammonium", a column headed "Ammonia" is the free part, and is the one meant.
    namesakes = [each for each in pond.measuring(Parameter.FREE_AMMONIA) if bare_name(each) == name]
    in_other_units = [each for each in pond.variables if _is_unconverted(pond, each, name)]
    found = namesakes or measuring(pond.meanings, name)
    return [each for each in found if each in pond.frame] or found or in_other_units


def _is_unconverted(pond: Pond, variable: str, parameter: Parameter) -> bool:
    return pond.meanings[variable] in (SATURATION, None) and parameter in deadly_hints(variable)


def _assumed(pond: Pond, variable: str) -> Iterator[Bound]:
    quantity = pond.meanings[variable]
    if not quantity or not (limit := ASSUMED_LIMITS[Water.POND].get(quantity.parameter)):
        return
    if quantity == SATURATION:
        celsius = highest(pond, Parameter.TEMPERATURE).dropna()
        if celsius.empty or pond.measuring(Parameter.OXYGEN):
            return
        limit = Limit(inf, round(100 * (limit.low or 0) / _saturated_oxygen(celsius.iloc[-1])))
    for bound in sides_of(variable, limit, quantity):
        yield bound._replace(assumed=True)


def _saturated_oxygen(celsius: float) -> float:
    """mg/L in fresh water at sea level, to within 2% from 0 to 35 °C."""
    return 468 / (31.6 + max(celsius, 0))


def sides_of(variable: str, limit: Limit, quantity: Quantity | None) -> Iterator[Bound]:
    for level, is_most in ((limit.low, False), (limit.high, True)):
        if level is not None and level < inf:
            written = quantity.as_written(level) if quantity else level
            yield Bound(variable, float(f"{written:.7g}"), is_most)
