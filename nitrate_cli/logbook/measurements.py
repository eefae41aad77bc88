"""A reading of anything but nitrate, as people type it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from nitrate_cli.errors import CellError, Code, quoted
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.quantities import Quantity, is_saturation
from nitrate_cli.logbook.readings import ABOUT, BELOW, BOUND, TO
from nitrate_cli.tables.numbers import NUMBER, read_number, to_number

_MEASURED = (
    rf"{ABOUT}(?P<bound>{BOUND})?\s*(?P<first>-?{NUMBER})(?:{TO}(?P<second>{NUMBER}))?"
    rf"\s*(?P<plus>\+)?(?P<unit>(?![.,/:\d-]).*?)(?:\s*[x×*]\s*(?P<dilution>{NUMBER}))?"
)
_NONE_FOUND = frozenset(["nil", "zero", "nd", "n.d.", "n.n.", "bdl", "not detected"])
_POSSIBLE = dict.fromkeys(Parameter, (0.0, 100_000.0)) | {
    Parameter.AMMONIA: (0, 1000),
    Parameter.FREE_AMMONIA: (0, 1000),
    Parameter.NITRITE: (0, 1000),
    Parameter.PH: (1, 14),
    Parameter.SALINITY: (0, 100),
    Parameter.TEMPERATURE: (-2, 45),
    Parameter.OXYGEN: (0, 30),  # more is a percentage of saturation
}
SATURATED_OXYGEN = 8  # mg/L, as in fresh water at 27 °C
_IN_THOUSANDS = (Parameter.MAGNESIUM, Parameter.CALCIUM, Parameter.TDS)


class Measured(NamedTuple):
    value: float | None  # in the parameter's own unit; None where the text cannot be read
    text: str
    bound: int = 0
    column: int | None = None  # its own, where it is not the long layout's value


@lru_cache(maxsize=8192)
def parse_measurement(text: str, quantity: Quantity, usual_unit: str = "") -> Measured:
    """`usual_unit` is for a bare number whose size does not show its own."""
    parameter, lowered = quantity.parameter, text.lower()
    if lowered in _NONE_FOUND and parameter not in (Parameter.PH, Parameter.TEMPERATURE):
        return Measured(0.0, text)
    match = re.fullmatch(_MEASURED, lowered) if len(text) < 60 else None
    written = match and quantity.written_in(match["unit"])
    if match and parameter is Parameter.OXYGEN and is_saturation(f"oxygen {match['unit']}"):
        written = quantity._replace(unit="%")
    if not (match and written):
        example = f"a number in {parameter.unit}" if parameter.unit else "a number"
        raise CellError(
            f"the {parameter.label} {quoted(text)} cannot be read.",
            f"Write {example}, or NA for none.",
        )
    ends = [number_of(parameter, end) for end in match.group("first", "second") if end]
    number = sum(ends) / len(ends) * read_number(match["dilution"] or "1")
    if (parameter, written.unit) == (Parameter.OXYGEN, "%"):
        number *= SATURATED_OXYGEN / 100
    least, most = _POSSIBLE[parameter]
    own = written.fitted([number])
    for candidate in (own._replace(unit=own.unit or usual_unit), own):
        if least <= (value := candidate.convert(number)) <= most:
            bound = -1 if match["bound"] in BELOW else int(bool(match["bound"] or match["plus"]))
            return Measured(round(value, 9), text, bound)
    raise CellError(
        f"the {parameter.label} {quoted(text)} is not one that water can have.",
        f"Write a number from {least:g} to {most:,g} {parameter.unit}".rstrip() + ".",
        Code.OUT_OF_RANGE,
    )


def number_of(parameter: Parameter, text: str) -> float:
    """A salinity of 1,025 has decimals, and a magnesium of 1,350 has thousands."""
    return read_number(text, "," if "," in text and parameter not in _IN_THOUSANDS else ".")


def usual_unit(quantity: Quantity, cells: Iterable[str]) -> str:
    """The unit that most of a column's bare numbers show."""
    numbers = (to_number(cell) for cell in cells)
    return quantity.fitted(number for number in numbers if number is not None).unit
