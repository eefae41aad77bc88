"""Which parameter a header or an event names, and in what unit."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from nitrate_cli.logbook.parameters import DEADLY, Parameter
from nitrate_cli.logbook.spellings import in_english
from nitrate_cli.model.kit import NO3_PER_NITROGEN
from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.headers import TANK_WORDS, bare_name, names_note

_NAMES = {
    Parameter.NITRATE: r"nitrat\w*|nitraat\w*|n[o0]3n?",
    Parameter.AMMONIA: r"amm?oni\w*|nh[34]n?|nh3nh4|nh4nh3|tan|amm|ammo|uia",
    Parameter.NITRITE: r"nitri|(?:ni)?trites?|nitrit\w*|nitriet\w*|n[o0]2n?",
    Parameter.PH: r"ph|phwert",
    Parameter.KH: r"kh|carbonate hardness|[ck]arbona+t(?:harte|hardheid)",
    Parameter.GH: r"gh|(?:general )?hardness|gesamtharte|dureza|durete|hardheid",
    Parameter.ALKALINITY: r"alk|al[ck]alini\w+",
    Parameter.PHOSPHATE: r"phosph(?:at|or)\w*|fosfa\w+|p[o0]4p?|phos",
    Parameter.CALCIUM: r"[ck]al[cz]ium|calcio|ca",
    Parameter.MAGNESIUM: r"magnesi\w+|mag|mg",
    Parameter.SALINITY: r"salini\w+|salzgehalt|zoutgehalte|specific gravity|sg",
    Parameter.TDS: r"tds|dissolved solids",
    Parameter.TEMPERATURE: r"(?:water|wasser)?temp(?:erat\w+)?|tmp",
    Parameter.OXYGEN: r"oxygene?|oxigeno|sauerstoff\w*|zuurstof\w*|o2|[lor]?do|od",
}
_NAME = "|".join(rf"\b(?P<{each.name}>{names})\b" for each, names in _NAMES.items())
ANY_NAME = "|".join(_NAMES.values()).replace(r"\w", r"[^\W\d]")  # a number may follow at once
_ALSO_PLAIN_WORDS = frozenset(["do", "od", "ca", "mg", "mag", "tan", "sg", "amm", "ammo"])
_UNIT_SPELLINGS = {
    "ppm": r"ppm|mg (?:(?:n|p|caco3) )?(?:per )?(?:l|litre|liter)(?: 1)?|mgl|caco3",
    "ppb": r"ppb|[μu]g (?:[np] )?l",
    "ppt": r"ppt|psu|g l|g kg",
    "%": r"percent|pct|sat|saturation|saturacion|sattigung",
    "dH": r"d ?[kg]?h",
    "fH": r"fh",
    "meq/L": r"meq(?: l)?",
    "mmol/L": r"mmol(?: l)?",
    "C": r"(?:deg|o)?c|celsius|centigrade",
    "F": r"(?:deg|o)?f|fahrenheit",
    "other": r"[mμu]?g ml|ml l|[μu]mol(?: l)?|[μu]m|mv|[μum]s(?: cm)?|g|kg|drops?|hours?|kpa|mmhg",
}
_UNIT = "|".join(rf"\b({each})\b" for each in _UNIT_SPELLINGS.values()) + "|(%)"
_UNIT_NAMES = ("", *_UNIT_SPELLINGS, "%")
_AS_ELEMENT = r"\b(?:[np]|n[oh][234]n|po4p|tan|nitrogen\w*|azote|\w*sti[ck]+stof+|phosphor\w*)\b"
_FREE = r"\b(?:free|un ?ioni[sz]ed|non ?ioni[sz]ed|no ionizado|uia|toxic|libre|frei\w*)\b"
_TOTAL = r"\b(?:total\w*|gesamt\w*|tan|nh4n?|nh3nh4|nh4nh3|amm?oni(?:um|o))\b"
# Another water, something put in, or a figure that was not measured.
_NOT_THE_WATER = (
    r"\b(?:tap\w*|source|mains|leitung\w*|grifo|robinet|kraan\w*|leiding\w*|ro|rodi|mix\w*"
    r"|new (?:salt ?)?water|dos(?:e|ed|es|ing|is|age)|add|added|buffer|remover|reducer"
    r"|(?:ph|kh|gh|alk|temp\w*) (?:up|down)|top ?(?:up|off)|^(?:water ?change|wc)"
    r"|reactor|pump|heater|(?<!g )ml(?! l\b)|tsp|limit|target|goal|ideal|set|setpoint|since|days"
    r"|next|due|alarm|replaced|installed|cleaned|flag|qc|calibrat\w+|delta|diff\w*|bought|expir\w+)\b"
)
_OF_THE_AIR = (
    r"\b(?:air|aire|room|ambient\w*|outside|outdoor|luft\w*|raum\w*|lucht\w*|weather|soil|cpu)\b"
)
_REMINDER = (
    r"(?i)\b(?:limit|target|goal|ideal|max|min|safe|should be)\W{0,4}\d[\d.,-]*"
    r"|\((?:limit|target|goal|ideal|add)\W+(?:is|of|none|zero|nil|under|below|\d)[^()]*\)"
    r"|\b\d+ ?(?:ml (?:sample|tube|vial)|drops)\b"
)
AROUND_A_DOSE = r"\b(?:before|after|pre|post) ?dos\w+"
_FILLERS = TANK_WORDS | frozenset(
    ["test", "tests", "tested", "testing", "reading", "readings", "level", "levels", "value",
     "result", "check", "checked", "measured", "measurement", "water", "total", "dissolved", "as",
     "in", "of", "deg", "degree", "degrees", "high", "low", "range", "wert", "messung", "su",
     "units"]
)  # fmt: skip

_PPM_PER_DEGREE = 17.848  # of CaCO3
_PPT_PER_GRAVITY = 35 / 0.0264  # sea water of 35 ppt has a specific gravity of 1.0264
_PER_ELEMENT = {
    Parameter.NITRATE: NO3_PER_NITROGEN,
    Parameter.AMMONIA: 1.216,
    Parameter.FREE_AMMONIA: 1.216,
    Parameter.NITRITE: 3.284,
    Parameter.PHOSPHATE: 3.066,
}


class _Scale(NamedTuple):
    factor: float = 1
    zero: float = 0


_BY_MASS = {"ppm": _Scale(), "ppb": _Scale(0.001)}
_HARDNESS = {
    "dH": _Scale(),
    "ppm": _Scale(1 / _PPM_PER_DEGREE),
    "fH": _Scale(10 / _PPM_PER_DEGREE),
    "F": _Scale(10 / _PPM_PER_DEGREE),
    "meq/L": _Scale(2.804),
    "mmol/L": _Scale(2.804),
}
_SCALES = dict.fromkeys(Parameter, _BY_MASS) | {
    Parameter.PH: {},
    Parameter.KH: _HARDNESS,
    Parameter.ALKALINITY: _HARDNESS,
    Parameter.GH: _HARDNESS | {"mmol/L": _Scale(5.608)},
    Parameter.TEMPERATURE: {"C": _Scale(), "F": _Scale(5 / 9, 32)},
    Parameter.TDS: {"ppm": _Scale(), "ppt": _Scale(1000)},
    Parameter.SALINITY: {
        "ppt": _Scale(),
        "ppm": _Scale(0.001),
        "%": _Scale(10),
        "SG": _Scale(_PPT_PER_GRAVITY, 1),
        "kg/m3": _Scale(_PPT_PER_GRAVITY / 1000, 1000),
    },
}
# A bare number between these cannot be in the parameter's own unit, so it is in the other.
_TELLING_SIZES: dict[Parameter, list[tuple[float, float, str]]] = {
    Parameter.TEMPERATURE: [(45, 113, "F")],
    Parameter.SALINITY: [(1, 1.045, "SG"), (1000, 1045, "kg/m3")],
    Parameter.KH: [(30, 2000, "ppm")],
    Parameter.ALKALINITY: [(30, 2000, "ppm")],
    Parameter.GH: [(40, 10_000, "ppm")],
}


class Quantity(NamedTuple):
    """A parameter as some column or cell writes it."""

    parameter: Parameter
    unit: str = ""  # where one is stated
    as_element: bool = False  # NO2-N or PO4-P
    maybe_free: bool = False  # a bare NH3: a hobby kit's total, but often a laboratory's free part

    def convert(self, number: float) -> float:
        """From as written to the parameter's own unit."""
        factor, zero = self._scale
        return (number - zero) * factor

    def as_written(self, value: float) -> float:
        factor, zero = self._scale
        return value / factor + zero

    def fitted(self, numbers: Iterable[float]) -> "Quantity":
        """With the unit that bare numbers show by their size: 78 degrees are Fahrenheit."""
        sizes = None if self.unit else _TELLING_SIZES.get(self.parameter)
        if not (sizes and (ordered := sorted(numbers))):
            return self
        middle = ordered[len(ordered) // 2]
        return self._replace(unit=next((u for low, high, u in sizes if low < middle < high), ""))

    def written_in(self, unit: str) -> "Quantity | None":
        """With the unit that follows a number, or None where that is no unit of this parameter."""
        own = parameter_named(f"{self.parameter} {unit}")
        if own is None or own.parameter is not self.parameter:
            return None
        return self._replace(
            unit=own.unit or self.unit, as_element=self.as_element | own.as_element
        )

    @property
    def _scale(self) -> _Scale:
        factor, zero = _SCALES[self.parameter].get(self.unit, _Scale())
        return _Scale(factor * (_PER_ELEMENT[self.parameter] if self.as_element else 1), zero)


def parameter_of(header: str) -> Quantity | None:
    """What a column measures in the water. None where that is something else, or is unclear."""
    return _parse(header)[0]


def parameter_named(text: str) -> Quantity | None:
    """As `parameter_of`, but every word must fit: `ph test` does, and `ph probe cleaned` not."""
    quantity, other_words = _parse(text)
    return None if other_words else quantity


def parameters_mentioned(text: str) -> set[Parameter]:
    """Those that a text may be a reading of, however unclear its unit or its other words."""
    words = _words(text)
    if re.search(_NOT_THE_WATER, words) or names_note(text):
        return set()
    return set(_named_in(re.sub(_UNIT, " ", words)))


def is_about_something_else(header: str) -> bool:
    """Another water, something put in, or a parameter that cannot kill."""
    words = _words(header)
    named = _named_in(re.sub(_UNIT, " ", words))
    return bool(re.search(_NOT_THE_WATER, words) or named.keys() - DEADLY)


def is_saturation(text: str) -> bool:
    """Whether it names oxygen, as a percentage of what the water can hold."""
    quantity = parameter_named(re.sub(rf"%|\b(?:{_UNIT_SPELLINGS['%']})\b", " ", _words(text)))
    return quantity == Quantity(Parameter.OXYGEN) and parameter_of(text) is None


@lru_cache(maxsize=1024)
def _parse(text: str) -> tuple[Quantity | None, list[str]]:
    words = _words(text)
    if re.search(_NOT_THE_WATER, words) or names_note(text):
        return None, []
    without_units = re.sub(_UNIT, " ", words)
    named = _named_in(re.sub(_UNIT, " ", _words(bare_name(text)))) or _named_in(without_units)
    if not named and (degrees := re.search(r"\bd ?([kg]h)\b", words)):
        named = {Parameter(degrees[1]): ""}
    if not named and re.fullmatch(r"(?:water|wasser|agua|eau)(?: deg)? [cf]", words):
        named = {Parameter.TEMPERATURE: ""}
    if Parameter.KH in named and named.get(Parameter.GH) == "hardness":
        del named[Parameter.GH]
    if Parameter.ALKALINITY in named:
        named.pop(Parameter.KH, None)
    if len(named) != 1:
        return None, []
    ((parameter, name),) = named.items()
    if name == "hardness" and re.search(r"\bd?kh\b", words):
        parameter = Parameter.KH
    if parameter is Parameter.TEMPERATURE and re.search(_OF_THE_AIR, words):
        return None, []
    units = {_UNIT_NAMES[match.lastindex or 0] for match in re.finditer(_UNIT, words)}
    if len(units) > 1 or not units <= _SCALES[parameter].keys():
        return None, []

    rest = without_units
    for known in (_FREE, _NAME, _AS_ELEMENT):
        rest = re.sub(known, " ", rest)
    other_words = [word for word in rest.split() if word not in _FILLERS]
    if other_words and name in _ALSO_PLAIN_WORDS and not _is_abbreviation(name, text):
        return None, []
    as_element = parameter in _PER_ELEMENT and bool(re.search(_AS_ELEMENT, words))
    if parameter is Parameter.AMMONIA and re.search(_FREE, words):
        parameter = Parameter.FREE_AMMONIA
    maybe_free = parameter is Parameter.AMMONIA and "nh3" in words and not re.search(_TOTAL, words)
    return Quantity(parameter, "".join(units), as_element, maybe_free), other_words


def _words(text: str) -> str:
    """Without a reminder such as "target 0", and with D.O. as one word."""
    plain = re.sub(_REMINDER, " ", in_english(text[:200])).replace("‰", " ppt")
    words = re.sub(AROUND_A_DOSE, " ", " ".join(words_of(plain)))
    return re.sub(r"\b(d(?= o\b)|p(?= h\b)|s(?= u\b)) ", r"\1", words)


def _named_in(words: str) -> dict[Parameter, str]:
    return {Parameter[str(match.lastgroup)]: match[0] for match in re.finditer(_NAME, words)}


def _is_abbreviation(name: str, text: str) -> bool:
    """`DO surface` is oxygen, and `To do` is not."""
    return name.upper() in text.replace(".", "") and not re.search(r"(?i)\bto.?do\b", text)
