"""Numbers and dates for people, with no more digits than are known."""

import math
from datetime import date

_FINEST = 1e-7
_UNMISTAKABLE_DAYS = 120


def decimals_for(width: float) -> int:
    """How many decimals an estimate deserves, given the width of its range."""
    if not width > _FINEST:
        return 3  # known exactly
    return max(math.ceil(math.log10(2.5 / width)), 0) if width < 2.5 else 0


def rounded(value: float, decimals: int) -> str:
    return f"{value:z.{decimals}f}"


def estimate_and_range(
    value: float, low: float, high: float, width: float | None = None
) -> tuple[str, str]:
    """`width` is the usual range in a table, whose rows should all look alike."""
    decimals = decimals_for(high - low if width is None else width)
    return rounded(value, decimals), f"{rounded(low, decimals)} to {rounded(high, decimals)}"


def chance(probability: float) -> str:
    if probability < 0.005:
        return "<1%"
    return ">99%" if probability > 0.995 else f"{probability:.0%}"


def day_name(day: date, year: bool = False) -> str:
    return f"{day:%a} {day.day} {day:%b %Y}" if year else f"{day:%a} {day.day} {day:%b}"


def dated(day: date, today: date) -> str:
    """A day's name, with its year where that is not obvious."""
    return day_name(day, year=abs(day.toordinal() - today.toordinal()) > _UNMISTAKABLE_DAYS)


def significant(value: object, digits: int = 3) -> str:
    return f"{float(f'{value:.{digits}g}'):g}"
