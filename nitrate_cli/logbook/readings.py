"""A test result, as people type it."""

import re
from functools import lru_cache
from math import inf

from nitrate_cli.errors import CellError, quoted
from nitrate_cli.model.kit import Reading
from nitrate_cli.tables.dates import NoYearError, looks_like_date, parse_stamp
from nitrate_cli.tables.numbers import NUMBER, is_number, read_number

MOST_PPM = 10_000

ABOUT = r"(?:(?:~|≈|ca?\.?|about|approx\.?|around|etwa)\s*)?"
TO = r"\s*(?:-|–|—|~|to|bis|tot|à|a)\s*"
PPM = r"(?:\s*(?:ppm|mg\s*/\s*l|mg l-1))?"
BELOW = ("<=", "<", "≤", "under", "below")
BOUND = "|".join([*BELOW, ">=", ">", "≥", "over", "above"])
_READING = re.compile(
    rf"{ABOUT}(?P<bound>{BOUND})?\s*(?P<first>{NUMBER})"
    rf"(?:{PPM}{TO}(?P<second>{NUMBER}))?\s*(?P<plus>\+)?{PPM}"
    r"(?:\s*(?P<nitrogen>no3[- ]?n|as n|mg[ -]?n\s*/\s*l)|\s*no3-?)?\s*\??"
    rf"(?:\s*\(?\s*(?:[x×*]\s*(?P<dilution>{NUMBER})|(?P<times>(?<=[\s(])\d+)[x×])\s*\)?)?"
)


@lru_cache(maxsize=4096)
def parse_reading(text: str) -> Reading:
    match = _READING.fullmatch(text.lower()) if len(text) < 60 else None
    if match is None or (match["bound"] and match["second"]):
        raise _unreadable(text)
    first, second, dilution = (
        read_number(number)
        for number in (
            match["first"],
            match["second"] or match["first"],
            match["dilution"] or match["times"] or "1",
        )
    )
    low, high = sorted((first, second))
    if not 1 <= dilution <= MOST_PPM:
        raise CellError(
            f"the reading {quoted(text)} has a dilution that cannot be.",
            'Write "40 x4" for a 40 from one part of tank water in four.',
        )
    if high * dilution > MOST_PPM:
        raise _unreadable(text, f"is over the limit of {MOST_PPM:,} ppm")
    if match["bound"] in BELOW:
        low = -inf
    elif match["bound"] or match["plus"]:
        high = inf
    return Reading(low, high, dilution, bool(match["nitrogen"]))


def _unreadable(text: str, fault: str = "cannot be read") -> CellError:
    if _was_made_a_date(text):
        return CellError(
            f"the reading {quoted(text)} is a date: a spreadsheet has converted a span like 10-20.",
            'Type it again as "10 to 20", which spreadsheets leave alone.',
        )
    if text.startswith("-") and is_number(text.split()[0]):
        return CellError(f"the reading {quoted(text)} is negative.", "Write 0 or more.")
    return CellError(
        f"the reading {quoted(text)} {fault}." if text else "the test has no reading.",
        "Write a number in ppm, such as 10, <5, 10-20, 160+ or 40 x4; or NA for none.",
    )


def _was_made_a_date(text: str) -> bool:
    try:
        parse_stamp(text)
    except CellError as error:
        return isinstance(error, NoYearError) and any(map(str.isalpha, text))
    return looks_like_date(text)
