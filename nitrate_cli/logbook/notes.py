"""Levels that are written only in passing, as in "cloudy, ammonia 4"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from nitrate_cli.errors import CellError
from nitrate_cli.logbook.measurements import parse_measurement
from nitrate_cli.logbook.parameters import DEADLY, Parameter
from nitrate_cli.logbook.quantities import ANY_NAME, parameter_named
from nitrate_cli.logbook.readings import BOUND
from nitrate_cli.logbook.spellings import in_english
from nitrate_cli.tables.cells import folded

_LONGEST_SEARCHED = 2000
_NUMBER = r"(?:\d{1,4}(?:[.,]\d+)?|\.\d+)(?![.,:]?\d)"
_PPM = r"\s?(?:pp[mb]|mg ?/ ?l)\b"
_LEVEL = rf"(?:(?:{BOUND})\s*)?{_NUMBER}\+?(?:{_PPM})?"
# Names are put in ‹ › first, so that this long pattern is compiled once.
_SPELT = rf"(?<![a-z])(?!(?:mg|ca)\b)(?:free )?(?:{ANY_NAME})(?:-n\b)?(?![^\W\d]|(?<=\d)\d)"
_NAME = "‹[^‹›]*›"
_NAMES = rf"{_NAME}(?:\s*(?:/|&|\band\b)\s*{_NAME})*"
_LINKS = """
    is was are were at now still again already back of to from up down about around approx ca
    nearly almost maybe only just both each like the a has had have been hit reached read reads
    reading readings level levels test tested tests says said shows showed showing looks looked
    measured came went gone going rose risen rising climbed jumped shot spike spiked spiking peaked
    dropped fell high very sitting today tonight yesterday this morning evening in tank
    ist war bei auf etwa wert liegt jetzt gestiegen en es esta de est monte op naar e na
"""
_LINK = rf"(?:[\s:=~≈(!+−–→-]|(?<=[-=])>|\b(?:{'|'.join(_LINKS.split())})\b)"
_ANY_WORDS = r"(?:[\s:]+(?!dos|add|tap)[a-z']+){0,3}[\s,:!-]+"
_NOT_A_LEVEL = (
    r"\s?(?:[%°]|(?:-|/ ?)\d|(?:x|[mc]?l|m?g|gal\w*|drops?|tsp|caps?|doses|tests|times|st|nd"
    r"|rd|th|[ap]m|h|hrs?|hours?|min\w*|days?|weeks?|months?|tage\w*|dias?|jours?|dagen)\b(?! \d))"
)
_STATEMENT = (
    # "4 ppm ammonia", unless a number follows the name too
    rf"(?<![\w.,:])(?P<before>{_LEVEL})(?:(?<=[mbl]) (?:of )?(?P<after>{_NAMES})(?![\s:=]*\d))"
    # "ammonia is up to 4", "nitrite really bad, 2 ppm", "nitrite 2 -> 0", "NH3/NO2/NO3 0/2/40"
    rf"|(?P<names>{_NAMES})(?:{_LINK}{{0,24}}|{_ANY_WORDS}(?={_NUMBER}{_PPM}))"
    rf"(?:{_LEVEL}(?:[-–]|\s?(?:->|→|to)\s?))?"
    rf"(?P<levels>{_LEVEL}(?:\s?/\s?{_LEVEL})*)(?!{_NOT_A_LEVEL})"
)
# "0 ammonia 0 nitrite 20 nitrate", where each number belongs to the name after it
_NUMBERS_FIRST = rf"(?:^|(?<=[,;:.] ))(?:{_LEVEL} ?{_NAMES}[ ,]*(?:and )?)+(?=$|(?<=, )|[.;!])"
# What was put in, wished for, or found in other water.
_ELSE_BEFORE = (
    r"(?<!with )\b(?:(?:re)?dos(?:e|ed|ing)|add(?:ed|ing)?|tap|source|ro|target|limit|goal|aim\w*"
    r"|keep|if|until|leitungswasser|grifo|robinet|kraanwater)"
    r"(?:[\s:]|\b(?:water|has|had|is|shows|reads|test|with|some|more|the|of|for|up|to)\b)*$"
)
_ELSE_AFTER = r" ?\(?(?:(?:dosed|added|tap|tap water)\W*$|(?:in|from|out of) (?:the |my )?tap\b)"
_PLAIN_WORDS = r"\b(?:[Dd]o|[Oo]d|[Tt]an)\b"  # names only in capitals
_OF_THE_PAST = r"\b(?:was|were|war|had|from|before|earlier|yesterday|last)\b"


class Noted(NamedTuple):
    parameter: Parameter
    value: float
    bound: int
    text: str  # the whole note
    is_past: bool  # as in "was 4", so that any reading of its day is later


@lru_cache(maxsize=4096)
def levels_in(text: str, label: str = "") -> tuple[Noted, ...]:
    """Of nitrate and the deadly parameters. A `label` such as "dosed" is read as its first word."""
    if not any(map(str.isdigit, text)):
        return ()
    typed = re.sub(_PLAIN_WORDS, "_", f"{label} {text[:_LONGEST_SEARCHED]}".strip())
    plain, names = re.subn(_SPELT, r"‹\g<0>›", folded(in_english(typed)))
    if not names:
        return ()
    plain = re.sub(_NUMBERS_FIRST, _names_first, plain)
    is_past = re.search(_OF_THE_PAST, plain) is not None
    found = []
    for name, level in _statements(plain):
        quantity = parameter_named(name)
        if quantity and quantity.parameter in (*DEADLY, Parameter.NITRATE):
            with suppress(CellError):
                read = parse_measurement(level, quantity)
                found.append(Noted(quantity.parameter, read.value or 0, read.bound, text, is_past))
    return tuple(found)


def _names_first(listing: re.Match[str]) -> str:
    return re.sub(rf"({_LEVEL}) ?({_NAMES})", r"\2 \1", listing[0])


def _statements(text: str) -> Iterator[tuple[str, str]]:
    for match in re.finditer(_STATEMENT, text):
        before, after = text[: match.start()], text[match.end() :]
        if re.search(_ELSE_BEFORE, before) or re.match(_ELSE_AFTER, after):
            continue
        names = re.findall(_NAME, match["names"] or match["after"])
        levels = re.findall(_LEVEL, match["levels"] or match["before"])
        if len(levels) in (1, len(names)):
            yield from zip(names, levels * len(names), strict=False)
