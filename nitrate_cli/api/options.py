"""Options are checked here, whether they come from a shell, a form or a program."""

from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import TypeVar

from nitrate_cli.errors import CellError, Code, OptionError, quoted
from nitrate_cli.words import listed

Parsed = TypeVar("Parsed")
Choice = TypeVar("Choice", bound=StrEnum)
Day = date | str

INTERVAL = 0.9
RISK = 0.03  # of being past the nitrate limit, which advice accepts
ALERT_DAYS, ALERT_RISK = 3, 0.5
MOST_DAYS = 1000
MOST_SEED = 2**32 - 1
_LEAST_SHARE = 1e-6  # any nearer to 0 or 1, and a range has no end
_FIRST_YEAR, _LAST_YEAR = 1900, 2199
_RELATIVE_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}


class ModelName(StrEnum):
    ADAPTIVE = "adaptive"
    BASIC = "basic"


def parsed(option: str, parse: Callable[[str], Parsed], value: object) -> Parsed:
    """Read an option's value by the rules for a cell."""
    try:
        return parse(str(value))
    except CellError as error:
        raise OptionError(option, error.what, error.remedy, error.code) from None


def day(option: str, value: Day, today: date) -> date:
    text = str(value.date() if isinstance(value, datetime) else value).strip().lower()
    if text in _RELATIVE_DAYS:
        return today + timedelta(_RELATIVE_DAYS[text])
    try:
        found = datetime.strptime(text, "%Y-%m-%d").date()
    except ValueError:
        remedy = "Write it as 2026-03-14, today, yesterday or tomorrow."
        raise OptionError(option, f"{quoted(text)} is not a date.", remedy) from None
    if not _FIRST_YEAR <= found.year <= _LAST_YEAR:
        remedy = f"Give a date from {_FIRST_YEAR} to {_LAST_YEAR}."
        raise OptionError(option, f"{found} is too far off.", remedy, Code.OUT_OF_RANGE)
    return found


def share(option: str, value: float | str) -> float:
    """A chance or a coverage, written as 0.9, 90 or 90%."""
    text = str(value).strip()
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = -1
    if text.endswith("%") or number > 1:
        number /= 100
    if not _LEAST_SHARE <= number <= 1 - _LEAST_SHARE:
        what = f"{quoted(text)} is not a share between 0 and 1."
        raise OptionError(option, what, "Write it as in 0.9 or 90%.", Code.OUT_OF_RANGE)
    return number


def count(option: str, value: int, least: int, most: int) -> int:
    if not isinstance(value, int) or not least <= value <= most:
        remedy = f"Give a whole number from {least:,} to {most:,}."
        raise OptionError(
            option, f"{quoted(str(value))} is out of range.", remedy, Code.OUT_OF_RANGE
        )
    return value


def choice(option: str, value: str, choices: type[Choice]) -> Choice:
    try:
        return choices(str(value).lower())
    except ValueError:
        what, remedy = f"{quoted(str(value))} is not known.", f"Use {listed(choices, 'or')}."
        raise OptionError(option, what, remedy, Code.UNKNOWN) from None


def roles(columns: Mapping[str, str], known: tuple[str, ...]) -> dict[str, str]:
    found = {role.lower(): str(header) for role, header in columns.items()}
    if unknown := [role for role in found if role not in known]:
        remedy = f"Use {listed(known, 'or', most=len(known))}."
        raise OptionError("column", f"{quoted(unknown[0])} is not a role.", remedy, Code.UNKNOWN)
    return found
