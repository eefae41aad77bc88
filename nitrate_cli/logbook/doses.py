"""Doses of nitrate: in ppm, in grams of a salt, or in measures of a product."""

import re
from typing import NamedTuple

from nitrate_cli.errors import CellError, Code, quoted
from nitrate_cli.logbook.amounts import Amount, parse_size
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.readings import ABOUT
from nitrate_cli.model.kit import NO3_PER_NITROGEN
from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.numbers import NUMBER, read_number

MOST_DOSE_PPM = 1000


class Fertiliser(NamedTuple):
    unit: str  # that it is measured in
    milligrams: float  # of NO3 in one of them
    salt: str = ""

    @property
    def measure(self) -> str:
        return f"{self.unit} {self.salt}".strip()


class Portion(NamedTuple):
    """So much of a salt, or else of the tank's fertiliser."""

    number: float
    unit: str
    salt: Fertiliser | None = None

    def __str__(self) -> str:
        return f"{self.number:g} {self.salt.measure if self.salt else self.unit}"


class DoseUnit(NamedTuple):
    """What the keeper measures doses in."""

    ppm: float = 1  # that one of them adds to this tank
    name: str = "ppm"  # or "ml", or "g KNO3"


_SALTS = {
    spelling: salt
    for salt, spellings in {
        Fertiliser("g", 613, "KNO3"): "kno3 potassiumnitrate kaliumnitrat kaliumnitraat",
        Fertiliser("g", 729, "NaNO3"): "nano3 sodiumnitrate natriumnitrat natriumnitraat",
        Fertiliser("g", 525, "Ca(NO3)2"): "cano32 cano324h2o calciumnitrate calciumnitrat",
    }.items()
    for spelling in spellings.split()
}
_MEASURES = {
    spelling + plural: unit
    for unit, spellings in {
        "ml": "ml millilitre milliliter cc",
        "g": "g gr gram gramme gramm",
        "mg": "mg milligram",
        "pump": "pump squirt",
        "drop": "drop",
        "tsp": "tsp teaspoon",
        "capful": "cap capful",
    }.items()
    for spelling in spellings.split()
    for plural in ("", "s")
}
_PPM = r"(?:ppm|mg\s*/\s*l)"
_AS_N = r"(?:\s*(?:of )?(?:(?P<nitrogen>no3[- ]?n|(?:as )?n|nitrogen)|no3-?|nitrate))?"
_IN_PPM = rf"\+?{ABOUT}(?P<number>{NUMBER})\s*(?P<unit>{_PPM})?{_AS_N}"
_PORTION = rf"\+?{ABOUT}(?P<number>{NUMBER})\s*(?P<unit>[a-z]+)\b\s*(?:of )?(?P<what>.*)"
_CLAIM = (
    rf"(?P<number>{NUMBER})\s*(?P<unit>[a-z]+)\s*(?:in|per|to|/)\s*(?P<water>\d.*?)\s*"
    rf"(?:gives|adds|raises(?: \w+)? by|=)\s*(?P<ppm>{NUMBER})\s*{_PPM}{_AS_N}"
)


def parse_dose(text: str, header: str = "") -> float | Portion:
    """A number is in ppm, unless it or its header has another unit."""
    lowered, words = text.lower()[:60], words_of(header.lower().replace("mg/l", "ppm"))
    salt = next(filter(None, map(_SALTS.get, words)), None)
    if match := re.fullmatch(_IN_PPM, lowered):
        number = read_number(match["number"])
        unit = "ppm" if match["unit"] or "ppm" in words else _measure_in(words)
        if unit is None and salt and number:
            raise CellError(
                f"the dose {quoted(text)} has no unit.",
                f'Write {text} g or {text} ppm, or put the unit in the header: "{header} (g)".',
                Code.NO_UNIT,
            )
        if unit and unit != "ppm":
            return _portion(number, unit, salt)
        if (ppm := number * (NO3_PER_NITROGEN if match["nitrogen"] else 1)) <= MOST_DOSE_PPM:
            return ppm
    elif (match := re.fullmatch(_PORTION, lowered)) and match["unit"] in _MEASURES:
        named = _salt_named(match["what"])
        if named or match["what"] in ("", "fertiliser", "fertilizer"):
            return _portion(read_number(match["number"]), _MEASURES[match["unit"]], named or salt)
    raise CellError(
        f"the dose {quoted(text)} cannot be read.",
        f"Write it as in 5 ppm ({MOST_DOSE_PPM:,} at most), 2.4 g KNO3, or 10 ml of a fertiliser.",
    )


def parse_fertiliser(text: str) -> Fertiliser:
    if salt := _salt_named(text):
        return salt
    if (match := re.fullmatch(_CLAIM, text.lower()[:100])) and match["unit"] in _MEASURES:
        number, ppm = read_number(match["number"]), read_number(match["ppm"])
        litres = parse_size(match["water"], Event.VOLUME).size
        milligrams = ppm * litres * (NO3_PER_NITROGEN if match["nitrogen"] else 1)
        if number and 0 < milligrams / number < 1e6:
            return Fertiliser(_MEASURES[match["unit"]], milligrams / number)
    raise CellError(
        f"the fertiliser {quoted(text)} cannot be read.",
        'Name a salt (KNO3, NaNO3 or Ca(NO3)2), or copy the label: "1 ml in 40 L gives 3 ppm".',
    )


def weigh(dose: float | Portion, fertiliser: Fertiliser | None, volume: Amount | None) -> float:
    """The ppm that a dose adds to a tank."""
    if not isinstance(dose, Portion):
        return dose
    product = dose.salt or fertiliser
    if product is None or product.unit != dose.unit:
        raise CellError(
            f'the dose "{dose}" needs the fertiliser\'s strength'
            + (f" by the {dose.unit}." if product else ", which is not stated."),
            f'Add a "fertiliser" entry from its label, as in "1 {dose.unit} in 40 L gives 3 ppm"'
            + (", or name the salt: KNO3." if dose.unit == "g" else "."),
            Code.NEEDS_SETTING,
            Event.FERTILISER,
        )
    if volume is None:
        raise CellError(
            f'the dose "{dose}" needs the tank\'s volume, which is not stated.',
            'Add a "volume" row, or give --volume "120 L".',
            Code.NEEDS_SETTING,
            Event.VOLUME,
        )
    unit = unit_of(product, volume)
    if (ppm := dose.number * unit.ppm) > MOST_DOSE_PPM:
        raise CellError(
            f'the dose "{dose}" would add over {MOST_DOSE_PPM:,} ppm to {volume}.',
            "Correct the dose, the fertiliser or the volume.",
            Code.OUT_OF_RANGE,
        )
    return ppm


def unit_of(fertiliser: Fertiliser, volume: Amount) -> DoseUnit:
    return DoseUnit(fertiliser.milligrams / volume.size, fertiliser.measure)


def _portion(number: float, unit: str, salt: Fertiliser | None) -> float | Portion:
    if number == 0:
        return 0.0
    if unit == "mg":
        number, unit = number / 1000, "g"
    # Millilitres of a salt are of a solution, whose strength only the fertiliser can give.
    return Portion(number, unit, salt if unit == "g" else None)


def _measure_in(words: tuple[str, ...]) -> str | None:
    return None if "l" in words else next(filter(None, map(_MEASURES.get, reversed(words))), None)


def _salt_named(text: str) -> Fertiliser | None:
    return _SALTS.get("".join(words_of(text)))
