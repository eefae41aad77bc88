"""The options that only a pond table has."""

import re
from collections.abc import Iterable, Mapping
from datetime import timedelta

from nitrate_cli.api import options
from nitrate_cli.errors import CellError, Code, InputError, OptionError, quoted
from nitrate_cli.ponds.ammonia import FREE_AMMONIA, with_free_meaning
from nitrate_cli.ponds.limits import Bound
from nitrate_cli.ponds.meanings import variables_named
from nitrate_cli.ponds.reader import Farm
from nitrate_cli.tables.numbers import to_number

Levels = Mapping[str, float | str]
Names = str | Iterable[str]

_DURATION = re.compile(r"(\d{1,4}(?:\.\d+)?) ?(min|m|h|d|w)(?:ours?|ays?|eeks?|utes?)?")
_MINUTES = {"m": 1, "min": 1, "h": 60, "d": 1440, "w": 10080}


def duration(option: str, value: timedelta | str) -> timedelta:
    span = value
    if match := _DURATION.fullmatch(str(value).lower()):
        span = timedelta(minutes=float(match[1]) * _MINUTES[match[2]])
    if not isinstance(span, timedelta) or span < timedelta(minutes=1):
        what = f"{quoted(str(value))} is not a span of a minute or more."
        raise OptionError(option, what, "Write it as in 30min, 1h or 1d.")
    return span


def seed(value: int) -> int:
    return options.count("seed", value, 0, options.MOST_SEED)


def bounds(least: Levels, most: Levels) -> list[Bound]:
    """Under the names that were given."""
    found = []
    for option, levels in (("min", least), ("max", most)):
        for name, text in levels.items():
            if (level := to_number(str(text), "." if isinstance(text, float) else None)) is None:
                what = f"{quoted(str(text))} is not a number."
                raise OptionError(option, what, "Write it as in oxygen=4.5.")
            found.append(Bound(name, level, option == "max"))
    return found


def columns_named(name: str, farm: Farm) -> list[str]:
    """A header comes before the free ammonia that is worked out."""
    everything = with_free_meaning(farm.meanings)
    try:
        found = variables_named(name, farm.meanings)
    except CellError as error:
        if error.code is Code.AMBIGUOUS:
            raise
        return variables_named(name, everything)
    if FREE_AMMONIA in everything and everything[found[0]] == everything[FREE_AMMONIA]:
        found.append(FREE_AMMONIA)
    return found


def chosen(source: str, names: Names, farm: Farm) -> list[str] | None:
    """None where no name is given, which means all."""
    try:
        names = [names] if isinstance(names, str) else names
        return [variable for name in names for variable in columns_named(name, farm)] or None
    except CellError as error:
        raise InputError(source, [error.at(None)]) from None
