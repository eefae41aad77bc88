"""Amounts of water: a share, a level drop or a volume."""

import re
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from nitrate_cli.errors import CellError, Code, quoted
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.readings import ABOUT, TO
from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.numbers import NUMBER, read_number


class Measure(Enum):
    SHARE = "share"
    LENGTH = "length"
    VOLUME = "volume"


class Unit(NamedTuple):
    symbol: str
    measure: Measure
    size: float  # as a share, in centimetres or in litres


PERCENT = Unit("%", Measure.SHARE, 0.01)
CENTIMETRE = Unit("cm", Measure.LENGTH, 1)
LITRE = Unit("L", Measure.VOLUME, 1)
_SPELLINGS = {
    PERCENT: "% percent pct perc prozent procent pourcent porcentaje percentage",
    CENTIMETRE: "cm centimetre centimeter",
    Unit("mm", Measure.LENGTH, 0.1): "mm millimetre millimeter",
    Unit("in", Measure.LENGTH, 2.54): 'in inch inches " ”',
    LITRE: "l lt ltr litre liter litro",
    Unit("mL", Measure.VOLUME, 0.001): "ml",
    Unit("gal", Measure.VOLUME, 3.785411784): "g gal gallon usgal usgallon",
    Unit("imp gal", Measure.VOLUME, 4.54609): "impgal impgallon imperialgal imperialgallon ukgal",
}
_UNITS = {
    spelling + plural: unit
    for unit, spellings in _SPELLINGS.items()
    for spelling in spellings.split()
    for plural in ("", "s")
}
_USUAL = frozenset(
    ["", "yes", "y", "x", "normal", "usual", "true", "done", "wc", "ja", "j", "si", "sí", "oui",
     "normaal", "✓", "✔", "✅"]
)  # fmt: skip
_NONE = frozenset(["no", "n", "false", "nein", "non", "nee"])
_AMOUNT = re.compile(
    rf"{ABOUT}(?P<first>{NUMBER})(?:{TO}(?P<second>{NUMBER}))?\s*(?P<unit>[^\d]{{0,20}})"
)
_FRACTION = re.compile(r"([1-9])[/⁄]([2-9]|10)")


class Amount(NamedTuple):
    number: float
    unit: Unit

    @property
    def size(self) -> float:
        return self.number * self.unit.size

    def __str__(self) -> str:
        return f"{self.number:g}{'' if self.unit == PERCENT else ' '}{self.unit.symbol}"


def unit_in(header: str) -> Unit | None:
    """The unit that ends a header, as in `WaterChange (L)` or `change_pct`."""
    words = words_of(header)
    if "%" in words:
        return PERCENT
    return _UNITS.get("".join(words[-2:])) or _UNITS.get("".join(words[-1:]))


@lru_cache(maxsize=1024)
def parse_amount(text: str, event: Event, header: str = "") -> Amount | None:
    """An amount of water changed or topped up. None is the usual size."""
    lowered = text.lower().removesuffix("\ufe0f")
    if lowered in _USUAL:
        return None
    if lowered in _NONE:
        return Amount(0, PERCENT)
    if fraction := _FRACTION.fullmatch(lowered):
        number, unit = int(fraction[1]) / int(fraction[2]) * 100, PERCENT
        return _at_most_all(Amount(number, unit), text, event)
    number, written = _number_and_unit(text, event, "25%, 30 L or 9 cm; or yes, for the usual size")
    known = written or unit_in(header)
    if not written and number < 1 and known in (None, PERCENT):
        return Amount(round(100 * number, 9), PERCENT)  # also how a workbook stores 25%
    if not written and number == 1 and known in (None, PERCENT):
        raise CellError(
            f"the {event} {quoted(text)} has no unit.",
            'Write 1%, 1 L or 1 cm; "100 pct" for all of the water; or yes, for the usual size.',
            Code.NO_UNIT,
        )
    if known is None:
        in_header = f', or put the unit in the header: "{header} (L)"' if header else ""
        raise CellError(
            f"the {event} {quoted(text)} has no unit.",
            f"Write {text}%, {text} L or {text} cm{in_header}.",
            Code.NO_UNIT,
        )
    return _at_most_all(Amount(number, known), text, event)


def parse_size(text: str, event: Event) -> Amount:
    """The water's height or volume."""
    measure, examples = {
        Event.WATER_HEIGHT: (Measure.LENGTH, "36 cm or 14 in"),
        Event.VOLUME: (Measure.VOLUME, "120 L or 30 gal"),
    }[event]
    number, unit = _number_and_unit(text, event, examples)
    if unit is None or unit.measure != measure or not 0 < number < 1e12:
        raise CellError(
            f"the {event} {quoted(text)} is not a {measure.value} above zero with its unit.",
            f"Write it as in {examples}.",
            Code.NO_UNIT if unit is None else Code.OUT_OF_RANGE,
        )
    return Amount(number, unit)


def _number_and_unit(text: str, event: Event, examples: str) -> tuple[float, Unit | None]:
    match = _AMOUNT.fullmatch(text.lower()) if len(text) < 60 else None
    spelling = re.sub(r"[\s.]", "", match["unit"]) if match else ""
    if match is None or (spelling and spelling not in _UNITS):
        fault = "is negative" if re.match(r"-\s?\d", text) else "cannot be read"
        raise CellError(f"the {event} {quoted(text)} {fault}.", f"Write it as in {examples}.")
    ends = [read_number(end, often_large=True) for end in match.group("first", "second") if end]
    return sum(ends) / len(ends), _UNITS.get(spelling)


def _at_most_all(amount: Amount, text: str, event: Event) -> Amount:
    if amount.unit == PERCENT and amount.number > 100:
        raise CellError(
            f"the {event} {quoted(text)} is over 100%.",
            "Write the share of the tank's water, with a row for each of several changes.",
            Code.OUT_OF_RANGE,
        )
    return amount
