"""The levels that a keeper accepts, of nitrate or of anything else."""

import re
from datetime import date
from math import inf, isfinite
from typing import NamedTuple

from nitrate_cli.errors import CellError, quoted
from nitrate_cli.logbook.measurements import number_of
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.quantities import Quantity, parameter_named, parameter_of
from nitrate_cli.logbook.readings import MOST_PPM, PPM, TO
from nitrate_cli.tables.numbers import NUMBER, read_number

_OF_NITRATE = rf"(?:(?:[<≤]|max)\s*|(?P<low>{NUMBER}){TO})?(?P<high>{NUMBER}){PPM}"
_LEAST = r"(?:min(?:imum)?\.?|at least|above|over|>=?|≥)\s*"
_MOST = r"(?:max(?:imum)?\.?|at most|below|under|<=?|≤)\s*"
_UNIT = r"\s*(?:[^\d\s.,-]\S*(?: (?:as n|caco3|n\w\d-n))?)??"
_NAMED = (
    r"(?i)(?P<name>[^\W\d].*?)(?:[\s:=]+|(?=[<>≤≥]))(?:(?P<none>none|off)|"
    rf"(?:(?:{_LEAST})?(?P<low>-?{NUMBER}){_UNIT}(?:{TO}|,?\s*{_MOST})(?P<high>-?{NUMBER})"
    rf"|(?:(?P<least>{_LEAST})|(?P<most>{_MOST}))?(?P<only>-?{NUMBER}))(?P<unit>{_UNIT}))"
)


class Limit(NamedTuple):
    high: float  # infinite where there is only a least
    low: float | None = None

    def __str__(self) -> str:
        return f"{self.high:g} ppm" if self.low is None else f"{self.low:g} to {self.high:g} ppm"


class NamedLimit(NamedTuple):
    name: str  # a Parameter, in whose own unit the limit then is; or a column's name as typed
    limit: Limit | None  # None for "none"


class StatedLimit(NamedTuple):
    limit: Limit | None  # None for "none"
    since: date


def parse_limit(text: str) -> Limit | NamedLimit:
    """A plain Limit is for nitrate."""
    text = text.strip()
    if match := re.fullmatch(_OF_NITRATE, text.lower()[:60]):
        low, high = (read_number(match[end] or "0") for end in ("low", "high"))
        found: NamedLimit | None = NamedLimit(Parameter.NITRATE, Limit(high, low))
    else:
        match = re.fullmatch(_NAMED, text) if len(text) < 120 else None
        found = _named_limit(match) if match else None
    if found and found.name is not Parameter.NITRATE:
        return found
    if found and found.limit and 0 <= (found.limit.low or 0) < found.limit.high <= MOST_PPM:
        return Limit(found.limit.high, found.limit.low or None)
    raise CellError(
        f"the limit {quoted(text)} cannot be read.",
        'For nitrate, write the most that you accept, as in 40, or a band, as in "10 to 30". '
        'For the rest: "phosphate 0.1", "pH 6.5 to 7.5", "oxygen min 4" or "ammonia none".',
    )


def _named_limit(match: re.Match[str]) -> NamedLimit | None:
    quantity = parameter_named(match["name"])
    name = quantity.parameter if quantity else match["name"]
    if match["none"]:
        return NamedLimit(name, None)
    texts = [text for text in match.group("low", "high", "only") if text]
    ends = _in_own_unit(texts, quantity, match["unit"]) if quantity else [*map(read_number, texts)]
    if not ends or not all(map(isfinite, ends)):
        return None
    if len(ends) == 2:
        return NamedLimit(name, Limit(ends[1], ends[0])) if ends[0] < ends[1] else None
    column = parameter_of(match["name"].replace("%", ""))
    of_oxygen = column is not None and column.parameter is Parameter.OXYGEN
    is_least = match["least"] or (of_oxygen and not match["most"])
    return NamedLimit(name, Limit(inf, ends[0]) if is_least else Limit(ends[0]))


def _in_own_unit(texts: list[str], quantity: Quantity, unit: str) -> list[float]:
    numbers = [number_of(quantity.parameter, text) for text in texts]
    written = quantity.written_in(unit)
    if written is None or (numbers[-1] < 0 and quantity.parameter is not Parameter.TEMPERATURE):
        return []
    return [round(written.fitted(numbers).convert(number), 9) for number in numbers]
