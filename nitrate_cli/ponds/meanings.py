"""What each of a table's variables measures, as far as its header and its numbers tell."""

import re
from collections.abc import Mapping, Sequence

from nitrate_cli.errors import CellError, Code, quoted
from nitrate_cli.logbook.parameters import DEADLY, Parameter
from nitrate_cli.logbook.quantities import (
    Quantity,
    parameter_named,
    parameter_of,
    parameters_mentioned,
)
from nitrate_cli.ponds.spellings import respelt
from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.headers import bare_name
from nitrate_cli.words import listed

Meanings = Mapping[str, Quantity | None]

SATURATION = Quantity(Parameter.OXYGEN, "%")
_MOST_USUAL_OXYGEN = 30  # mg/L; a column that is mostly higher holds percentages
_LEAST_USUAL_OXYGEN = 4
_NOT_OXYGEN = re.compile(
    r"turbi|secchi|depth|level|feed|wind|rain|weight|length|flow|chlor|conduct|mortal|dead|volt"
    r"|batter|temp|solid|count|\b(?:ntu|[bc]od5?|tss|co2|ec|orp|air|[ck]?m|k?g)\b"
)
_PERCENTAGE = re.compile(r"%|\b(?:percent|pct|sat\w*)\b")
_WATER = re.compile(r"water|wasser|agua|eau|pond|surface|bottom")
_TOTAL = re.compile(r"\b(?:total|tan|nh4n?|ammonium)\b")
_AMMONIA_ALONE = re.compile(r"\b(?:nh3n?|ammonia)\b")


def meanings_of(usual: Mapping[str, float]) -> dict[str, Quantity | None]:
    """From each header, and the usual size of its numbers."""
    found = {header: _meaning(respelt(header), usual[header]) for header in usual}
    ammonias = {header: _folded(header) for header in measuring(found, Parameter.AMMONIA)}
    totals = [usual[header] for header, words in ammonias.items() if _TOTAL.search(words)]
    total = max(totals, default=0)
    for header, words in ammonias.items():
        # Beside a far larger total, plain "ammonia" or "NH3" can only be the free part.
        is_plain = _AMMONIA_ALONE.search(words) and not _TOTAL.search(words)
        if not (is_plain and (quantity := found[header])):
            continue
        # So is "NH3" beside a column for the total that is left empty.
        stands_apart = quantity.maybe_free and totals and total == 0 < usual[header]
        if usual[header] < total / 2 or stands_apart:
            found[header] = quantity._replace(parameter=Parameter.FREE_AMMONIA, maybe_free=False)
    return found


def measuring(meanings: Meanings, parameter: Parameter) -> list[str]:
    """The variables that can be converted to this parameter's own unit."""
    return [
        variable
        for variable, quantity in meanings.items()
        if quantity and quantity.parameter is parameter and quantity != SATURATION
    ]


def deadly_hints(variable: str) -> set[Parameter]:
    """What a header speaks of that can kill, however unclear its unit."""
    return parameters_mentioned(respelt(variable)) & DEADLY


def could_be_oxygen(variable: str, usual: float) -> bool:
    """For a header that we do not know: nothing in it says otherwise, and its size fits."""
    words = _folded(variable)
    is_other = _NOT_OXYGEN.search(words) or parameters_mentioned(variable)
    has_other_unit = words != bare_name(variable) and not re.search(r"mg ?l|ppm", words)
    return not (is_other or has_other_unit) and _LEAST_USUAL_OXYGEN < usual < _MOST_USUAL_OXYGEN / 2


def may_be_negative(variable: str, quantity: Quantity | None) -> bool:
    if quantity:
        return quantity.parameter is Parameter.TEMPERATURE
    return "°" in variable or "temp" in variable.lower()


def headers_like(name: str, headers: Sequence[str]) -> list[str]:
    """The headers that are this name, or else those that have it as a part."""
    folded, wanted = {header: _folded(header) for header in headers}, _folded(name)
    return (
        [header for header in folded if header == name]
        or [header for header in folded if wanted in (folded[header], bare_name(header))]
        or [header for header in folded if f" {wanted} " in f" {folded[header]} "]
        or [h for h in folded if wanted and wanted.replace(" ", "") in folded[h].replace(" ", "")]
    )


def variables_named(name: str, meanings: Meanings) -> list[str]:
    """The one header like this name. Failing that, "oxygen" is every column of oxygen."""
    like = headers_like(name, list(meanings))
    if len(like) == 1:
        return like
    if (named := parameter_named(name)) and (found := measuring(meanings, named.parameter)):
        return found
    raise _unmatched(name, like, list(meanings))


def one_variable_named(name: str, headers: Sequence[str]) -> str | None:
    """The column in which a reading of this name belongs. A part of a word is too little."""
    meanings, named = meanings_of(dict.fromkeys(headers, 0)), parameter_named(name)
    found = [h for h in headers_like(name, headers) if f" {_folded(name)} " in f" {_folded(h)} "]
    if named and not any(_folded(name) in (_folded(h), bare_name(h)) for h in found):
        found = measuring(meanings, named.parameter) or [h for h in found if meanings[h]]
    if len(found) > 1:
        raise _unmatched(name, found, headers)
    return found[0] if found else None


def _unmatched(name: str, like: Sequence[str], headers: Sequence[str]) -> CellError:
    return CellError(
        f"{quoted(name)} matches {'several columns' if like else 'no column of numbers'}.",
        f"Name one of {listed(map(quoted, like or headers), 'or')}.",
        Code.AMBIGUOUS if like else Code.UNKNOWN,
    )


def _meaning(header: str, usual: float) -> Quantity | None:
    if "°" in header and _WATER.fullmatch(bare_name(header)):
        header = f"temperature {header}"
    quantity = parameter_of(header)
    if quantity is None:
        of_oxygen = parameters_mentioned(header) == {Parameter.OXYGEN}
        return SATURATION if of_oxygen and _PERCENTAGE.search(_folded(header)) else None
    if quantity == Quantity(Parameter.OXYGEN) and usual > _MOST_USUAL_OXYGEN:
        return SATURATION
    return quantity.fitted([usual])


def _folded(text: str) -> str:
    return " ".join(words_of(text))
